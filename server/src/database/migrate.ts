import { basename } from 'node:path'
import { sql } from 'kysely'
import { StartupError } from '../startup-error.ts'
import type { Database } from './tables.ts'

interface Migration {
  up(db: Database): Promise<void>
}

const MIGRATIONS = Object.entries(
  import.meta.glob<Migration>('../*/migrations/*.ts', { eager: true }),
)
  .map(([path, { up }]) => ({ name: basename(path, '.ts'), up }))
  .sort((a, b) => a.name.localeCompare(b.name))

/** All or nothing, and one process at a time. */
export async function migrate(db: Database): Promise<void> {
  await db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('sonde migrations'))`.execute(transaction)
    await sql`
      create table if not exists migrations (
        name text primary key,
        applied_at timestamptz not null default now()
      )
    `.execute(transaction)
    const { rows } = await sql<{ name: string }>`select name from migrations`.execute(transaction)
    const applied = rows.map((row) => row.name)

    const unknown = applied.find((name) => !MIGRATIONS.some((known) => known.name === name))
    if (unknown) {
      throw new StartupError(
        `The database was written by a newer Sonde (migration ${unknown}). ` +
          'Upgrade Sonde, or restore a backup made by this version.',
      )
    }
    for (const { name, up } of MIGRATIONS.filter(({ name }) => !applied.includes(name))) {
      await up(transaction)
      await sql`insert into migrations (name) values (${name})`.execute(transaction)
    }
  })
}
