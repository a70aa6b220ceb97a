import { sql } from 'kysely'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import { HAS_NOTES } from '../../incidents/store/regroup.ts'
import { removeFindings } from '../../incidents/store/remove-findings.ts'
import { matcherFor } from '../../intel/indicators/matcher.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { inSteps } from '../../traffic/store/remove-rows.ts'
import type { Period } from '../judge/windows.ts'
import { dismissedFor } from '../leads/decisions.ts'
import { INCIDENT_SCORE, LEAD_SCORE } from '../signals/signal.ts'
import { windowsOf, type Scope } from './scope.ts'
import { rememberedScores, type Scores } from './scores.ts'

/** What spans more windows than this is not judged all over again, and stays. */
const MOST_WINDOWS = 40

/** A lead, or a machine's part in a detector's incident. */
interface Claim {
  leadId: string | null
  machineId: string
  client: string
  adversary: string
  first: Date
  last: Date
  /** It stays if any window gives it this score. */
  least: number
}

/** What a machine did after this time is left out. */
export type Cutoff = Pick<Claim, 'machineId' | 'last'>

const isLiveIncident = ({ leadId, least }: Claim): boolean => !leadId && least < INCIDENT_SCORE
const isIn = ({ from, to }: Period, { first, last }: Claim): boolean => from <= +last && to > +first

const IS_DETECTED = sql`not confirmed and source_id <> 'indicator'`

/**
 * The claims with a part in this period that no person has acted on, and whose events have not
 * expired. People may be relying on an alert about live traffic, so a lead's score keeps that open.
 */
async function readClaims(
  db: CompanyDb,
  { collectorIds, watchedSince }: Scope,
  { from, to }: Period,
): Promise<Claim[]> {
  const { rows } = await sql<Claim>`
    select * from (
      select null::uuid as "leadId", machine_id as "machineId", max(host(client)) as client, adversary,
        min(seen.first_at) as first, max(seen.last_at) as last,
        min(case when collectors.kind = 'upload' then ${INCIDENT_SCORE}::int else ${LEAD_SCORE} end) as least
      from ${db.table('incidents')}
      join ${db.table('incident_endpoints', 'seen')} on incident_id = incidents.id
      join ${db.table('collectors')} on collectors.id = collector_id
      where state = 'open' and not ${HAS_NOTES} and incidents.id in (
        select incident_id from ${db.table('finding_counts')} where ${IS_DETECTED}
      ) and (machine_id, adversary) not in (
        select machine_id, adversary from ${db.table('leads', 'chosen')} where promoted
      )
      group by machine_id, adversary having bool_and(collector_id = any(${collectorIds}::uuid[]))
      union all
      select id, machine_id, host(client), adversary, first_at, last_at, ${LEAD_SCORE}
      from ${db.table('leads')}
      where not promoted and kind <> 'indicator' and ${dismissedFor(db)} is null
        and collector_ids <@ ${collectorIds}::uuid[]
    ) as claims
    where last >= ${new Date(from)} and first < ${new Date(to)} and first >= ${new Date(watchedSince)}
  `.execute(db)
  return rows
}

/**
 * Removes the findings and leads that no window bears out any more, now that it holds more events.
 * So a log gives the same result in parts as whole. Says whether any finding went.
 */
export async function withdrawOutweighed(
  services: Services,
  scope: Scope,
  judged: Period & { scores: Scores },
  scoreWindow: (period: Period, cutoffs?: Cutoff[]) => Promise<Scores>,
): Promise<boolean> {
  const { companyId } = scope
  const db = forCompany(services.bulkDb, companyId)
  const remembered = services.use(rememberedScores)
  const keyOf = ({ from }: Period): string => `${companyId} ${from}`
  remembered.set(keyOf(judged), judged.scores)
  const fresh = new Set([judged.from])
  const upholds = (window: Period, claim: Claim): boolean =>
    (remembered.get(keyOf(window))?.of(claim) ?? 0) >= claim.least
  const keyUntil = ({ machineId, last }: Claim): string => `${companyId} ${machineId} ${+last}`
  const wasKept = (claim: Claim): boolean =>
    isLiveIncident(claim) && (remembered.get(keyUntil(claim))?.of(claim) ?? 0) >= claim.least

  const claims = await readClaims(db, scope, judged)
  const unsupported = claims.filter((claim) => !upholds(judged, claim) && !wasKept(claim))
  if (unsupported.length === 0) return false
  // What is allowed gets no score, and has to be there if the entry is removed.
  const matcher = await matcherFor(services, companyId)
  const doubted = unsupported.filter(({ adversary }) => !matcher.isAllowed(adversary))
  if (doubted.length === 0) return false
  const windows = await windowsOf(db, scope, {
    from: doubted.reduce((least, { first }) => Math.min(least, +first), Infinity),
    to: doubted.reduce((most, { last }) => Math.max(most, +last + 1), 0),
  })

  /** What is remembered may be out of date, so it can keep a claim but not remove one. */
  async function isUpheld(claim: Claim): Promise<boolean> {
    const own = windows.filter((window) => isIn(window, claim))
    if (own.length > MOST_WINDOWS || own.some((window) => upholds(window, claim))) return true
    for (const window of own.filter(({ from }) => !fresh.has(from)).reverse()) {
      remembered.set(keyOf(window), await scoreWindow(window))
      fresh.add(window.from)
      if (upholds(window, claim)) return true
    }
    return false
  }

  /**
   * A machine cannot clear itself of a live incident, as when an intruder's session drowns out its
   * beacon. Gives the claims that fall even without what their machines did afterwards.
   */
  async function withoutSelfCleared(claims: Claim[]): Promise<Claim[]> {
    const kept = new Set<Claim>()
    for (const window of windows) {
      let left = claims.filter((one) => isLiveIncident(one) && !kept.has(one) && isIn(window, one))
      while (left.length > 0) {
        // One claim of each machine at a time.
        const round = [...new Map(left.map((claim) => [claim.machineId, claim])).values()]
        const scores = await scoreWindow(window, round)
        for (const claim of round.filter((one) => scores.of(one) >= one.least)) {
          remembered.set(keyUntil(claim), scores)
          kept.add(claim)
        }
        left = left.filter((claim) => !round.includes(claim))
      }
    }
    return claims.filter((claim) => !kept.has(claim))
  }

  const fallen: Claim[] = []
  for (const claim of doubted) if (!(await isUpheld(claim))) fallen.push(claim)
  const outweighed = await withoutSelfCleared(fallen)
  if (outweighed.length === 0) return false
  const hasRemoved = await remove(services, db, outweighed)
  services.live.publish(companyId, FINDING_TOPICS)
  return hasRemoved
}

async function remove(services: Services, db: CompanyDb, claims: Claim[]): Promise<boolean> {
  const leadIds = claims.flatMap(({ leadId }) => leadId ?? [])
  await sql`
    delete from leads where ${db.owns('leads')} and not promoted and id = any(${leadIds}::uuid[])
  `.execute(db)

  let hasRemoved = false
  for (const { adversary, machineId } of claims.filter(({ leadId }) => !leadId)) {
    // A finding of 0.1.0 has no score, and its events were not kept whole.
    const which = sql`adversary = ${adversary} and machine_id = ${machineId}
      and ${IS_DETECTED} and evidence -> 'score' is not null`
    await inSteps(async () => {
      const isMore = await withCompanyLock(db, db.companyId, (locked) =>
        removeFindings(locked, which, services.clock.now()),
      )
      hasRemoved ||= isMore
      return isMore
    })
  }
  return hasRemoved
}
