import { sql } from 'kysely'
import { DAY } from '../../../src/core/rules/wall-clock.ts'
import type { Database } from '../database/tables.ts'
import { FINDING_TOPICS, recordFindings } from '../incidents/record.ts'
import { QUARTER } from '../ingest/quarters.ts'
import { withMatcher } from '../ingest/with-matcher.ts'
import type { CompanyMatcher } from '../intel/indicator.ts'
import type { Services } from '../services.ts'
import { tieFinding } from './findings.ts'
import type { MailRow, TieRow } from './tables.ts'

const WATCHED_FOR = 30 * DAY

/**
 * Traffic by host finds what came before the indicator did. A listed URL needs a contact with that
 * very URL, since its host may serve anyone.
 */
async function addTies(db: Database, companyId: number, matchIds: number[]): Promise<TieRow[]> {
  const { rows } = await sql<TieRow>`
    insert into spambox_ties (company_id, match_id, client, client_name, collector_id, first_at)
    select distinct on (hit.id, seen.client)
      hit.company_id, hit.id, seen.client, seen.client_name, seen.collector_id, seen.at
    from spambox_matches as hit
    join spambox_mails as mail on (mail.company_id, mail.id) = (hit.company_id, hit.mail_id)
    cross join lateral (
      select client, client_name, collector_id, first_at as at
      from sightings left join client_counts using (company_id, collector_id, quarter, client)
      where company_id = hit.company_id and hit.kind <> 'url' and destination = hit.host
        and quarter >= floor(extract(epoch from mail.since) / ${QUARTER / 1000}::int)::int
      union all
      select client, client_name, collector_id, at from contacts
      where company_id = hit.company_id and adversary = hit.indicator and not sample
        and (hit.kind <> 'cidr' or destination = hit.host)
    ) as seen
    join collectors on (collectors.company_id, collectors.id) = (hit.company_id, seen.collector_id)
    where hit.company_id = ${companyId} and hit.id = any(${matchIds}::bigint[])
      and seen.at >= mail.since and collectors.kind <> 'sample'
    order by hit.id, seen.client, seen.at
    on conflict do nothing returning *
  `.execute(db)
  return rows
}

/** Ties the mails to endpoints that are new to them, and says how many. Hold the company's lock. */
export async function tieEndpoints(
  db: Database,
  services: Services,
  matcher: CompanyMatcher,
  companyId: number,
  mails: MailRow[],
): Promise<number> {
  const mailsById = new Map(mails.map((mail) => [mail.id, mail]))
  const stored = await db
    .selectFrom('spambox_matches')
    .selectAll()
    .where('company_id', '=', companyId)
    .where(sql<boolean>`mail_id = any(${[...mailsById.keys()]}::uuid[])`)
    .execute()
  const matches = new Map(
    stored
      .filter(
        ({ host, value, role }) =>
          !matcher.isAllowed({ destination: host, url: role === 'link' ? value : undefined }),
      )
      .map((match) => [match.id, match]),
  )
  const ties = await addTies(db, companyId, [...matches.keys()])
  const findings = ties.flatMap((tie) => {
    const match = matches.get(tie.match_id)
    const mail = match && mailsById.get(match.mail_id)
    return mail ? [tieFinding(mail, match, tie)] : []
  })
  await recordFindings(db, services, companyId, findings)
  return ties.length
}

/** Catches up with the traffic that arrived after the mails did. */
async function tieLaterTraffic(services: Services, companyId: number): Promise<void> {
  const watchedFrom = new Date(services.clock.now().getTime() - WATCHED_FOR)
  const added = await withMatcher(services, companyId, async (db, { withoutSample: matcher }) => {
    const mails = await db
      .selectFrom('spambox_mails')
      .selectAll()
      .where('company_id', '=', companyId)
      .where('received_at', '>', watchedFrom)
      .where(
        'id',
        'in',
        db.selectFrom('spambox_matches').select('mail_id').where('company_id', '=', companyId),
      )
      .execute()
    return tieEndpoints(db, services, matcher, companyId, mails)
  })
  if (added > 0) services.live.publish(companyId, ['spambox', ...FINDING_TOPICS])
}

/** Each run looks at the companies whose collectors have counted events since the last one. */
export function createTieSweep(services: Services): () => Promise<void> {
  let counted = new Map<number, string>()
  return async () => {
    const companies = await services.db
      .selectFrom('collectors')
      .select(['company_id', sql<string>`sum(events)::text`.as('events')])
      .where('company_id', 'in', services.db.selectFrom('spambox_matches').select('company_id'))
      .groupBy('company_id')
      .execute()
    for (const { company_id, events } of companies) {
      if (counted.get(company_id) !== events) await tieLaterTraffic(services, company_id)
    }
    counted = new Map(companies.map(({ company_id, events }) => [company_id, events]))
  }
}
