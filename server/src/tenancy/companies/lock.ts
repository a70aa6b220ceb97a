import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { unscoped } from '../../platform/database/across-companies.ts'
import { prepared } from '../../platform/database/prepared.ts'
import type { Database } from '../../platform/database/tables.ts'
import { errorCode } from '../../platform/process/startup-error.ts'
import { forCompany, type CompanyDb } from './company-db.ts'

/** The database's function `claim_plain_batch` has this number too. */
const COMPANY_LOCKS = 20
/** How long one try holds a connection while it waits, and how long it then leaves it to others. */
const TRY_MS = 250
const LOCK_NOT_AVAILABLE = '55P03'

/** The last in line for each company, for each way to the database. */
const queues = new WeakMap<Database, Map<number, Promise<unknown>>>()

/**
 * A transaction that has the company's traffic to itself, across processes. Such writers cannot
 * deadlock, and each sees all that the one before it stored. They wait here, without a connection.
 */
export function withCompanyLock<Result>(
  db: Database,
  companyId: number,
  work: (transaction: CompanyDb) => Promise<Result>,
): Promise<Result> {
  return inCompanyQueue(db, companyId, () => runLocked(db, companyId, work))
}

/** Waits behind this process's other writers, for work that takes the lock itself. */
export async function inCompanyQueue<Result>(
  db: Database,
  companyId: number,
  run: () => Promise<Result>,
): Promise<Result> {
  const queue = queues.get(unscoped(db)) ?? new Map<number, Promise<unknown>>()
  queues.set(unscoped(db), queue)
  const running = queue.get(companyId)?.then(run, run) ?? run()
  queue.set(companyId, running)
  try {
    return await running
  } finally {
    if (queue.get(companyId) === running) queue.delete(companyId)
  }
}

async function runLocked<Result>(
  db: Database,
  companyId: number,
  work: (transaction: CompanyDb) => Promise<Result>,
): Promise<Result> {
  for (let hasBegun = false; ; await sleep(TRY_MS)) {
    try {
      return await forCompany(db, companyId).inTransaction(async (transaction) => {
        await prepared(
          transaction,
          sql`
          select set_config('lock_timeout', ${String(TRY_MS)}, true),
            pg_advisory_xact_lock(${COMPANY_LOCKS}::int, ${companyId}::int),
            set_config('lock_timeout', null, true)
        `,
        )
        hasBegun = true
        return work(transaction)
      })
    } catch (error) {
      if (hasBegun || errorCode(error) !== LOCK_NOT_AVAILABLE) throw error
    }
  }
}

/** Takes the same lock within a transaction that has begun. Taking it twice does no harm. */
export async function lockCompany(transaction: CompanyDb): Promise<void> {
  await sql`select pg_advisory_xact_lock(${COMPANY_LOCKS}::int, ${transaction.companyId}::int)`.execute(
    transaction,
  )
}
