import type { Database } from '../database/tables.ts'
import type { Services } from '../services.ts'
import { withCompanyLock } from './company-lock.ts'

/** The end of each company's queue in this process. */
const lastInQueue = (): Map<number, Promise<unknown>> => new Map()

/**
 * The company's lock, for bulk work. Its batches wait here and not in the database, so that
 * one company holds one connection at most, and companies take turns.
 */
export async function inCompanyTurn<Result>(
  services: Services,
  companyId: number,
  work: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  const queues = services.use(lastInQueue)
  const run = (): Promise<Result> => withCompanyLock(services.bulkDb, companyId, work)
  const turn = queues.get(companyId)?.then(run, run) ?? run()
  queues.set(companyId, turn)
  try {
    return await turn
  } finally {
    if (queues.get(companyId) === turn) queues.delete(companyId)
  }
}
