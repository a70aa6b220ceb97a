import { sql } from 'kysely'
import { unscoped } from './across-companies.ts'
import type { Database, Tables } from './tables.ts'

/** Fewer new rows can wait for the next vacuum. */
const LEAST_ADDED = 10

/**
 * Call it after adding rows that the same work goes on to look up. While the planner takes a table
 * for nearly empty, it finds one row by reading all of its company's, even to check a foreign key.
 */
export async function analyseIfDoubled(
  db: Database,
  table: keyof Tables,
  added: number,
): Promise<void> {
  if (added < LEAST_ADDED) return
  const { rows } = await sql`
    select from pg_class
    where oid = ${table}::regclass and pg_relation_size(oid) > (2 * relpages::bigint + 4) * 8192
  `.execute(unscoped(db))
  // The lock lasts until the commit, and another company's transaction must not wait for it.
  if (rows.length > 0) await sql`analyze (skip_locked) ${sql.table(table)}`.execute(unscoped(db))
}
