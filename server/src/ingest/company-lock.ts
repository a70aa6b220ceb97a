import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'

const ROAD_LOCKS = 20

/**
 * A transaction that has the company's traffic to itself, across processes. Writers that take
 * turns cannot deadlock, and each sees all that the one before it stored.
 */
export function withCompanyLock<Result>(
  db: Database,
  companyId: number,
  work: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    await lockCompany(transaction, companyId)
    return work(transaction)
  })
}

/** Takes the same lock within a transaction that has begun. Taking it twice does no harm. */
export async function lockCompany(transaction: Database, companyId: number): Promise<void> {
  await sql`select pg_advisory_xact_lock(${ROAD_LOCKS}::int, ${companyId}::int)`.execute(
    transaction,
  )
}
