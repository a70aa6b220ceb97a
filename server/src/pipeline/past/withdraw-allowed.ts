import { sql } from 'kysely'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { findingsOfIncident } from '../../incidents/store/of-incident.ts'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import { WITHDRAW_ALLOWED } from '../../intel/indicators/jobs.ts'
import { matcherFor } from '../../intel/indicators/matcher.ts'
import {
  allowListVersion,
  readAllowed,
  readAllowListVersion,
} from '../../intel/indicators/stored-allow-list.ts'
import { allowListFrom } from '../../parsing/indicators/allow-list.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { mayMatchPast } from './match-past.ts'
import { candidatesOf } from './uncounted-contacts.ts'
import { withdrawContacts } from './withdraw-contacts.ts'

const CONTACTS_A_PAGE = 20_000

/** A page at a time, so that other calls run in between. */
async function* contactedDestinations(db: CompanyDb): AsyncGenerator<string> {
  for (let after = 0; ;) {
    const { rows } = await sql<{ last: number | null; destinations: string[] }>`
      select max(id) as last, array_agg(distinct destination collate "default") as destinations
      from (
        select id, destination from ${db.table('contacts')}
        where id > ${after} order by id limit ${CONTACTS_A_PAGE}
      ) as page
    `.execute(db)
    const [page] = rows
    if (!page?.last) return
    yield* page.destinations
    after = page.last
  }
}

/** The ids of the incidents that are a threat, and have a destination other than these. */
async function incidentsBeyond(db: CompanyDb, destinations: string[]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from ${db.table('incidents')} where confirmed and not ${IS_ALLOWED} and (
      select true from ${findingsOfIncident()} and destination <> all(${destinations}::text[]) limit 1
    )
  `.execute(db)
  return rows.map(({ id }) => id)
}

/**
 * Takes the contacts with allowed destinations out of the incidents that other destinations keep
 * open, so that their machines are no longer blamed. Matching the past brings them back once the
 * entry is removed, so they stay where it could not: on a tier without it, and if their events or
 * their indicator have gone.
 */
export const withdrawAllowedJob: JobKind<{ companyId: number }> = {
  ...WITHDRAW_ALLOWED,
  concurrency: 1,
  timeoutMs: HOUR,
  maxAttempts: Infinity,

  async run({ companyId }, { services, signal }) {
    const db = forCompany(services.bulkDb, companyId)
    const version = await readAllowListVersion(db)
    const entries = await readAllowed(db)
    if (entries.length === 0 || !(await mayMatchPast(services, companyId))) return
    const allowList = allowListFrom(entries)
    const allowed = new Set<string>()
    for await (const destination of contactedDestinations(db)) {
      signal.throwIfAborted()
      if (allowList.match({ destination })) allowed.add(destination)
    }
    if (allowed.size === 0) return
    const destinations = [...allowed]
    // A change of the list ends this run and queues another. Without that check, the contacts of a
    // removed entry would be withdrawn and found again for ever.
    const which = sql`destination = any(${destinations}::text[]) and evidence ->> 'kind' = 'indicator'
      and ${allowListVersion(db)} = ${version} and (adversary, sample) in (
        select adversary, sample from ${db.table('incidents')}
        where id = any(${await incidentsBeyond(db, destinations)}::uuid[])
      )`
    const { withoutAllowList } = await matcherFor(services, companyId)
    await withdrawContacts(services, companyId, which, signal, ({ events }) =>
      candidatesOf(events, withoutAllowList).some(({ match }) => match),
    )
    services.live.publish(companyId, FINDING_TOPICS)
  },
}
