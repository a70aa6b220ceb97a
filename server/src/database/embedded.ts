import { join } from 'node:path'
import { Kysely, PostgresDialect, sql } from 'kysely'
import type { Log } from '../services.ts'
import { StartupError } from '../startup-error.ts'
import { createLocalBus } from './bus.ts'
import { openEmbeddedPool } from './embedded-pool.ts'
import { lockFolder } from './folder-lock.ts'
import type { OpenDatabase } from './open.ts'
import type { Database } from './tables.ts'

const VACUUM_INTERVAL_MS = 10 * 60_000

/** PGlite has no autovacuum. One table at a time, so that calls get their turns in between. */
export async function vacuum(db: Database): Promise<void> {
  const { rows } = await sql<{ schemaname: string; tablename: string }>`
    select schemaname, tablename from pg_tables where schemaname = 'public'
  `.execute(db)
  for (const { schemaname, tablename } of rows) {
    await sql`vacuum (analyze) ${sql.id(schemaname, tablename)}`.execute(db)
  }
  // It has no checkpointer either, and recovery after a crash replays all since the last one.
  await sql`checkpoint`.execute(db)
}

export async function openEmbedded(dataDir: string, log: Log): Promise<OpenDatabase> {
  const unlock = await lockFolder(dataDir)
  const folder = join(dataDir, 'database')
  const pool = await openEmbeddedPool(folder).catch((error: Error) => {
    unlock()
    throw new StartupError(
      `The database in ${folder} did not open (${error.message}). ` +
        'Check its permissions and free space, or restore it from a backup.',
    )
  })
  const db: Database = new Kysely({ dialect: new PostgresDialect({ pool }) })
  const timer = setInterval(() => {
    vacuum(db).catch((error: unknown) => log.error('Vacuuming the database failed', error))
  }, VACUUM_INTERVAL_MS).unref()

  return {
    db,
    bus: createLocalBus(),
    async close() {
      clearInterval(timer)
      await db.destroy()
      // kysely ends only a pool that it has used.
      await pool.end()
      unlock()
    },
  }
}
