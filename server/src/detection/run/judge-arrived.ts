import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { withLongLock } from '../../tenancy/companies/long-lock.ts'
import { checkClients } from '../../traffic/machines/shared-clients.ts'
import type { Origin } from '../../traffic/store/origin.ts'
import { judgeWindow } from './judge-window.ts'
import { readScope, windowsOf } from './scope.ts'
import { clearSpan, reachOf, readSpans } from './spans.ts'

/** Beyond any of these, the sender does not wait. An event is in two windows. */
const MOST_EVENTS = 1_000_000
const MOST_WINDOWS = 40
const MOST_MS = 30_000

/**
 * Judges an upload or the sample that has just been stored, if that is quick. Otherwise, or if it
 * fails, the background work does it. `without` names collectors that are about to be erased.
 */
export async function judgeArrived(
  services: Services,
  origin: Origin,
  without: readonly string[] = [],
): Promise<void> {
  const { companyId, collectorId } = origin
  const db = forCompany(services.bulkDb, companyId)
  const stopping = AbortSignal.timeout(MOST_MS)

  async function judgeSpan(): Promise<void> {
    const [span] = await readSpans(db, collectorId)
    if (!span) return
    const scope = await readScope(db, span.sample, { ended: collectorId, without })
    const windows = await windowsOf(db, scope, span)
    const events = windows.reduce((sum, window) => sum + window.events, 0)
    if (events > MOST_EVENTS || windows.length > MOST_WINDOWS) return
    await checkClients(services, origin, stopping)
    for (const window of windows) await judgeWindow(services, scope, window, { stopping })
    // Later days are left to the background work.
    if ((await windowsOf(db, scope, reachOf(span))).length > windows.length) return
    await withCompanyLock(db, companyId, (locked) => clearSpan(locked, span))
  }

  await withLongLock(services, 'judging', companyId, stopping, judgeSpan).catch(
    (error: unknown) => {
      if (!stopping.aborted) services.log.error('Running the detectors failed', error)
    },
  )
}
