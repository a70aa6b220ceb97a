import { sql } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { removeFindings } from '../../incidents/store/remove-findings.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { withLongLock } from '../../tenancy/companies/long-lock.ts'
import type { Origin } from '../../traffic/store/origin.ts'
import { inSteps } from '../../traffic/store/remove-rows.ts'
import { markUnjudged } from '../../traffic/store/unjudged.ts'
import { INCIDENT_SCORE } from '../signals/signal.ts'
import { judgeWindow, scoreWindow } from './judge-window.ts'
import { readScope, windowsOf } from './scope.ts'
import type { Scores } from './scores.ts'

/** A machine in a detector's incident that both this collector and another saw. */
interface Shared {
  adversary: string
  machineId: string
  first: Date
  last: Date
}

/**
 * For a collector that is being erased: removes the findings in other collectors' events that were
 * a threat only together with its own. Call it while its findings are still there. Safe to repeat.
 */
export async function withdrawDetections(
  services: Services,
  { companyId, collectorId }: Origin,
  stopping?: AbortSignal,
): Promise<void> {
  const db = forCompany(services.bulkDb, companyId)

  /** Its look-ups may have stood for another collector's connections, which now get findings. */
  async function handOverBeacons(): Promise<void> {
    const { rows } = await sql<Record<'first' | 'last', Date | null>>`
      select min(first_at) as first, max(last_at) as last from ${db.table('incident_endpoints')}
      where collector_id = ${collectorId} and incident_id in (
        select incident_id from ${db.table('finding_counts')}
        where collector_id = ${collectorId} and source_id = 'beaconing'
      ) and incident_id in (select id from ${db.table('incidents')} where not sample)
    `.execute(db)
    const { first, last } = rows[0] ?? {}
    if (!first || !last) return
    const scope = await readScope(db, false)
    for (const window of await windowsOf(db, scope, { from: +first, to: +last + 1 })) {
      await judgeWindow(services, scope, window, { stopping })
    }
  }

  async function withdraw(): Promise<void> {
    await handOverBeacons()
    const { rows } = await sql<Shared>`
      select adversary, own.machine_id as "machineId", min(own.first_at) as first, max(own.last_at) as last
      from ${db.table('incidents')} join ${db.table('incident_endpoints', 'own')} on own.incident_id = id
      where own.collector_id = ${collectorId} and not sample and id in (
        select incident_id from ${db.table('finding_counts')}
        where collector_id = ${collectorId} and not confirmed
      ) and exists (
        select from ${db.table('incident_endpoints', 'other')}
        where (other.incident_id, other.machine_id) = (own.incident_id, own.machine_id)
          and other.collector_id <> own.collector_id
      )
      group by 1, 2
    `.execute(db)
    const scope = await readScope(db, false)
    const judged = new Map<number, Scores>()

    for (const { adversary, machineId, first, last } of rows) {
      const isUpheld = (): boolean =>
        [...judged.values()].some((scores) => scores.of({ machineId, adversary }) >= INCIDENT_SCORE)
      // Findings whose events have expired cannot be judged again, and stay.
      const period = {
        from: Math.max(first.getTime() - DAY, scope.watchedSince),
        to: last.getTime() + DAY,
      }
      if (period.from >= period.to) continue
      for (const window of await windowsOf(db, scope, period)) {
        if (isUpheld() || judged.has(window.day)) continue
        judged.set(window.day, await scoreWindow(services, scope, window, stopping))
      }
      if (isUpheld()) continue
      const which = sql`adversary = ${adversary} and machine_id = ${machineId} and not confirmed
        and evidence -> 'score' is not null and collector_id = any(${scope.collectorIds}::uuid[])
        and at >= ${new Date(period.from)} and at < ${new Date(period.to)}`
      const step = (): Promise<boolean> =>
        withCompanyLock(db, companyId, (locked) =>
          removeFindings(locked, which, services.clock.now()),
        )
      await inSteps(step, stopping)
      // What is left may still be a lead.
      await withCompanyLock(db, companyId, (locked) => markUnjudged(locked, period.from, period.to))
    }
  }

  const detected = await db
    .selectFrom('finding_counts')
    .select('incident_id')
    .where(({ and }) => and({ collector_id: collectorId, confirmed: false }))
    .limit(1)
    .execute()
  if (detected.length > 0) await withLongLock(services, 'judging', companyId, stopping, withdraw)
  stopping?.throwIfAborted()
}

/**
 * For a collector that is being erased: has the time of its leads judged again, since they go with
 * it and others may bear them out. So too all of an upload's, which may have outweighed others' findings.
 */
export async function rejudgeLeads(db: CompanyDb, collectorId: string): Promise<void> {
  const { rows } = await sql<{ first: Date | null; last: Date | null }>`
    select min(first_at) as first, max(last_at) as last from (
      select first_at, last_at from ${db.table('leads')}
      where ${collectorId}::uuid = any(collector_ids) and cardinality(collector_ids) > 1
      union all
      select first_at - interval '48 hours', last_at + interval '48 hours'
      from ${db.table('collectors')} join ${db.table('event_spans')} on collector_id = id
      where id = ${collectorId} and kind = 'upload'
    ) as periods
  `.execute(db)
  const { first, last } = rows[0] ?? {}
  if (first && last) await markUnjudged(db, first.getTime(), last.getTime())
}
