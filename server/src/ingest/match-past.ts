import { sql } from 'kysely'
import { tierIncludes } from '../../../src/core/rules/tiers.ts'
import { planOf } from '../billing/plan.ts'
import type { Database } from '../database/tables.ts'
import type { CompanyMatcher, Matcher } from '../intel/indicator.ts'
import { matcherFor } from '../intel/matcher.ts'
import type { Services } from '../services.ts'
import { storeContacts } from './store-contacts.ts'
import { uncountedContacts, type StoredSighting } from './uncounted-contacts.ts'
import { retireMatchers, withMatcher } from './with-matcher.ts'

const DESTINATIONS_A_PAGE = 2000
const SIGHTINGS_A_PAGE = 5000

/**
 * Matches the stored sightings against indicators that have just been added, and gives the number
 * of contacts found. Running it again finds nothing more. Given `added`, only destinations that
 * those indicators match are looked at closely.
 */
export async function matchPast(
  services: Services,
  companyId: number,
  added?: Matcher,
): Promise<number> {
  await retireMatchers(services.db, companyId)
  if (!(await mayMatchPast(services, companyId))) return 0
  let found = 0
  let after: string | undefined = ''
  while (after !== undefined) {
    const page = await readDestinations(services.db, companyId, after)
    const matcher = added ?? (await matcherFor(services, companyId))
    const hits = page
      .filter(
        ({ destination, answers, urls }) =>
          matcher.match({ destination, answers }) ??
          urls?.some((url) => matcher.match({ destination, url })),
      )
      .map((seen) => seen.destination)
    if (hits.length > 0) {
      found += await withMatcher(services, companyId, (db, current) =>
        matchDestinations(db, companyId, hits, current, services),
      )
      services.live.publish(companyId, ['activity', 'incidents', 'notifications'])
    }
    after = page.at(-1)?.destination
  }
  return found
}

async function mayMatchPast(services: Services, companyId: number): Promise<boolean> {
  const company = await services.db
    .selectFrom('companies')
    .where('id', '=', companyId)
    .selectAll()
    .executeTakeFirst()
  return (
    company !== undefined && tierIncludes((await planOf(services, company)).tier, 'past-matching')
  )
}

async function readDestinations(
  db: Database,
  companyId: number,
  after: string,
): Promise<{ destination: string; answers?: string[]; urls: string[] | null }[]> {
  const { rows } = await sql<{
    destination: string
    answers: string | null
    urls: string[] | null
  }>`
    select destination, string_agg(distinct answer_set, ' ') as answers,
      array_agg(distinct url) filter (where url is not null) as urls
    from sightings left join lateral rows from (jsonb_object_keys(answers), jsonb_object_keys(urls))
      as detail (answer_set, url) on true
    where company_id = ${companyId} and destination > ${after}
    group by destination order by destination limit ${DESTINATIONS_A_PAGE}
  `.execute(db)
  return rows.map((row) => ({ ...row, answers: row.answers?.split(' ') }))
}

/** Stores the contacts that these destinations' sightings lack. Needs the company's lock. */
export async function matchDestinations(
  db: Database,
  companyId: number,
  destinations: string[],
  matcher: CompanyMatcher,
  services: Services,
): Promise<number> {
  let found = 0
  let last: StoredSighting | undefined
  do {
    const page = await readSightings(db, companyId, destinations, last)
    const contacts = page.flatMap((sighting) => uncountedContacts(sighting, matcher))
    await storeContacts(db, companyId, contacts, services)
    found += contacts.reduce((sum, contact) => sum + contact.events, 0)
    last = page[SIGHTINGS_A_PAGE - 1]
  } while (last)
  return found
}

async function readSightings(
  db: Database,
  companyId: number,
  destinations: string[],
  after: StoredSighting | undefined,
): Promise<StoredSighting[]> {
  const key = sql`destination, quarter, client, collector_id`
  const isLater = after
    ? sql`(${key}) > (${after.destination}, ${after.quarter}, ${after.client}, ${after.collector_id})`
    : sql`true`
  const { rows } = await sql<StoredSighting>`
    select ${key}, first_at, events, answers, urls, (
      select client_name from client_counts
      where (company_id, collector_id, quarter, client)
        = (seen.company_id, seen.collector_id, seen.quarter, seen.client)
    ), array(
      select json_build_object('adversary', adversary, 'events', sum(events)) from contacts
      where (company_id, ${key})
        = (seen.company_id, seen.destination, seen.quarter, seen.client, seen.collector_id)
        and confirmed
      group by adversary
    ) as counted
    from sightings as seen
    where company_id = ${companyId} and destination = any(${destinations}) and ${isLater}
    order by ${key} limit ${SIGHTINGS_A_PAGE}
  `.execute(db)
  return rows
}
