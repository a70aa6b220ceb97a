import { parseArgs } from 'node:util'
import { freePort } from '../tests/support/ports.ts'
import { startPostgres } from './test/postgres.ts'
import { PATIENT, runVitest } from './test/runners.ts'
import { finish, type Tally } from './test/tally.ts'

const { values } = parseArgs({ options: { short: { type: 'boolean' } } })
process.env.SONDE_FAULTS_ROUND = values.short ? 'short' : 'full'

// No test disturbs this one. Those that stop PostgreSQL or fill its disk start their own.
const postgres = startPostgres(await freePort())
let tally: Tally
try {
  process.env.SONDE_TEST_DATABASE_URL = postgres.url
  tally = await runVitest(['faults'], [PATIENT])
} finally {
  postgres.stop()
}
finish([tally])
