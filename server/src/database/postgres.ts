import { Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import type { Log } from '../services.ts'
import { errorCode, StartupError } from '../startup-error.ts'
import type { OpenDatabase } from './open.ts'
import { openPostgresBus } from './postgres-bus.ts'
import { valueTypes } from './value-types.ts'

export async function openPostgres(url: string, log: Log): Promise<OpenDatabase> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 30_000,
    options: '-c timezone=UTC',
    keepAlive: true,
    types: valueTypes(),
  })
  // Unheard, a connection's error would end the process. The pool repeats those of idle ones.
  pool.on('connect', (client) => {
    client.on('error', (error) => log.warn(`Lost a database connection: ${error.message}`))
  })
  pool.on('error', () => {})

  const bus = await openPostgresBus(pool, log).catch((error: Error) => {
    throw new StartupError(
      `Could not connect to PostgreSQL (${error.message || errorCode(error)}). ` +
        'Check that it is running and that SONDE_DATABASE_URL is right.',
    )
  })
  return {
    db: new Kysely({ dialect: new PostgresDialect({ pool }) }),
    bus,
    async close() {
      await bus.close()
      await pool.end()
    },
  }
}
