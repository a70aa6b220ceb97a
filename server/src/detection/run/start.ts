import { setTimeout as sleep } from 'node:timers/promises'
import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { interruptible, repeat } from '../../platform/jobs/repeat.ts'
import type { Services, Start, Stop } from '../../platform/services/services.ts'
import { withLongLock } from '../../tenancy/companies/long-lock.ts'
import { judgeNextWindow, takeArrivals } from './judge-company.ts'
import { isBeingRead } from './scope.ts'

const PAUSE_MS = 3000

type Step = (services: Services, companyId: number, stopping: AbortSignal) => Promise<unknown>
type Companies = RawBuilder<{ company_id: number }>

/** Live traffic gathers for a while. Hours of it that come at once need not, unless a window is due soon anyway. */
const companiesWithArrivals = (): Companies => sql`
  select company_id from ${tableAcrossCompanies('event_spans')}
  where unjudged_since < now() - interval '3 seconds'
    and (unjudged_since < now() - interval '45 seconds' or (
      unjudged_to - unjudged_from > interval '1 hour' and company_id not in (
        select company_id from ${tableAcrossCompanies('unjudged_windows')} where due_at > now() and due_at < now() + interval '1 minute'
      )
    ))
    and not ${isBeingRead(tableAcrossCompanies('uploads'), sql`event_spans.collector_id`)}
  group by company_id order by min(unjudged_since)
`

const companiesWithDueWindows = (): Companies => sql`
  select company_id from ${tableAcrossCompanies('unjudged_windows')} where due_at <= now()
  group by company_id order by min(due_at)
`

/** Gives each company a step in turn, until none has more. It rests as long as it has worked. */
async function takeTurns(
  services: Services,
  companies: Companies,
  step: Step,
  stopping: AbortSignal,
): Promise<void> {
  const failed = new Set<number>()
  for (let hasWorked = true; hasWorked;) {
    hasWorked = false
    for (const { company_id: companyId } of (await companies.execute(services.bulkDb)).rows) {
      if (failed.has(companyId)) continue
      const startedAt = performance.now()
      // A company that is being judged elsewhere is passed over.
      await withLongLock(services, 'judging', companyId, AbortSignal.abort(), async () => {
        hasWorked = true
        await step(services, companyId, stopping)
      }).catch((error: unknown) => {
        stopping.throwIfAborted()
        failed.add(companyId)
        services.log.error(`Running the detectors failed for company ${companyId}`, error)
      })
      const rest = Math.min(PAUSE_MS, performance.now() - startedAt)
      await sleep(rest, undefined, { signal: stopping })
    }
  }
}

export const startDetection: Start = (services) => {
  const every = (name: string, companies: Companies, step: Step): Stop =>
    repeat(
      services.log,
      name,
      PAUSE_MS,
      interruptible((stopping) => takeTurns(services, companies, step, stopping)),
      { waitsFirst: true },
    )
  const stops = [
    every('Judging recent traffic', companiesWithArrivals(), takeArrivals),
    every('Judging stored traffic', companiesWithDueWindows(), judgeNextWindow),
  ]
  return async () => void (await Promise.all(stops.map(async (stop) => stop())))
}
