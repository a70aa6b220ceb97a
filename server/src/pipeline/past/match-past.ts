import { tierIncludes } from '../../../../src/contract/rules/tiers.ts'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import { recordPastMatched } from '../../intel/coverage/record.ts'
import type { NewIndicators } from '../../intel/indicators/jobs.ts'
import { loadNewIndicators } from '../../intel/indicators/new-indicators.ts'
import { currentReference } from '../../intel/reference/current.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { planOf } from '../../tenancy/companies/plan.ts'
import { markAllTrafficNew } from '../../traffic/store/new-traffic.ts'
import { retireMatchers } from '../batch/with-matcher.ts'
import { matchPastMail } from '../mail/past.ts'
import { findListed } from './find-listed.ts'
import { matchGroups } from './match-groups.ts'
import { storePastLeads } from './past-leads.ts'
import { readGroups, withPast, type Past } from './past-events.ts'

/**
 * Looks for the indicators just added, or else for all, in the stored events and mail. Gives the
 * number of contacts found. Running it again finds nothing more.
 */
export async function matchPast(
  services: Services,
  companyId: number,
  added?: NewIndicators,
  signal?: AbortSignal,
): Promise<number> {
  const db = forCompany(services.db, companyId)
  await retireMatchers(db)
  if (!added) await markAllTrafficNew(db)
  if (!(await mayMatchPast(services, companyId))) return 0
  const sets = await loadNewIndicators(services, companyId, added)
  const reference = await currentReference(services)

  async function matchEvents(past: Past): Promise<number> {
    let found = 0
    for await (const groups of readGroups(past, await findListed(past, sets, reference))) {
      signal?.throwIfAborted()
      const contacts = await matchGroups(services, companyId, past, groups)
      if (contacts > 0) services.live.publish(companyId, FINDING_TOPICS)
      found += contacts
      await storePastLeads(services, companyId, groups)
    }
    return found
  }
  const hasEvents = await db.selectFrom('event_spans').select('collector_id').executeTakeFirst()
  const found = hasEvents ? await withPast(services, companyId, {}, matchEvents, signal) : 0
  await matchPastMail(services, companyId, sets)
  await recordPastMatched(services, companyId)
  return found
}

export async function mayMatchPast(services: Services, companyId: number): Promise<boolean> {
  const company = await services.db
    .selectFrom('companies')
    .where('id', '=', companyId)
    .selectAll()
    .executeTakeFirst()
  return (
    company !== undefined && tierIncludes((await planOf(services, company)).tier, 'past-matching')
  )
}
