import { msg } from '../../../../src/contract/i18n/message.ts'
import { createSlots, type Slots } from '../../platform/duckdb/slots.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'

const MOST_SECONDS = 30

/** One search or export. */
export interface QueryQueue {
  /** For its DuckDB connections. Aborted when a query takes too long, or the caller has gone. */
  signal: AbortSignal
  /** Runs once the company's earlier queries have ended. The wait counts towards the time limit. */
  run<Result>(work: () => Promise<Result>): Promise<Result>
}

const companyQueues = (): Map<number, { slot: Slots; queries: number }> => new Map()

/** A company has one query running at a time, so the engine always has room for another's. */
export function createQueryQueue(
  services: Services,
  companyId: number,
  departure: AbortSignal,
  seconds = MOST_SECONDS,
): QueryQueue {
  const queues = services.use(companyQueues)
  const limit = new AbortController()
  const signal = AbortSignal.any([departure, limit.signal])
  const reason = msg(
    'The search was stopped after {seconds} seconds. Shorten the period, or narrow the search',
    { seconds },
  )

  async function run<Result>(work: () => Promise<Result>): Promise<Result> {
    const queue = queues.get(companyId) ?? { slot: createSlots(1), queries: 0 }
    queues.set(companyId, queue)
    queue.queries++
    const timer = setTimeout(() => limit.abort(), seconds * 1000)
    try {
      return await queue.slot(() => (signal.throwIfAborted(), work()))
    } catch (error) {
      // Not a 5xx, which clients would send again. A caller who has gone is no failure to log.
      throw signal.aborted ? new Refusal(422, 'too_slow', reason) : error
    } finally {
      clearTimeout(timer)
      if (--queue.queries === 0) queues.delete(companyId)
    }
  }
  return { signal, run }
}
