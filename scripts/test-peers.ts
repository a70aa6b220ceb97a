import { freePort } from '../tests/support/ports.ts'
import { startPostgres } from './test/postgres.ts'
import { runVitest } from './test/runners.ts'
import { finish, type Tally } from './test/tally.ts'

// The suites that need Debian's programs. PGlite's one connection hides races, so the server's
// tests run again here on a real PostgreSQL.
const postgres = startPostgres(await freePort())
let tally: Tally
try {
  process.env.SONDE_TEST_DATABASE_URL = postgres.url
  tally = runVitest(['server', 'peers', 'samples'])
} finally {
  postgres.stop()
}
finish([tally])
