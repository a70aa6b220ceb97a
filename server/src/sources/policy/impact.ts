import { sql } from 'kysely'
import type { Impact, ImpactMatch } from '../../../../src/contract/api/policy.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { tierIncludes } from '../../../../src/contract/rules/tiers.ts'
import { INHERITANCES, ITS_EXCEPTIONS } from '../../intel/indicators/inheritance.ts'
import { allowListOf, readAllowListVersion } from '../../intel/indicators/stored-allow-list.ts'
import { currentReference } from '../../intel/reference/current.ts'
import { withAllowList } from '../../parsing/indicators/allow-list.ts'
import { IndicatorSet } from '../../parsing/indicators/indicator-set.ts'
import type { Indicator, Matcher } from '../../parsing/indicators/indicator.ts'
import { findListed } from '../../pipeline/past/find-listed.ts'
import { readGroups, type EventGroup } from '../../pipeline/past/past-events.ts'
import { candidatesOf } from '../../pipeline/past/uncounted-contacts.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { pagedReply, pageWindow, type PageQuery } from '../../platform/http/paging.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { isBlocking } from '../../response/autopilot/status.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { planOf } from '../../tenancy/companies/plan.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { reachableCustomers } from '../../tenancy/sessions/reach.ts'
import { withEvents, type EventReader } from '../../traffic/events/read.ts'
import { MAX_INDICATORS, TOO_MANY } from '../indicators/entered-indicators.ts'
import { readEnteredIndicator } from '../indicators/entered-value.ts'
import { readPasted } from '../indicators/pasted-indicators.ts'

/** For each customer. A popular name would otherwise have the preview read most of its events. */
const MAX_ROWS = 50_000
const SHOWN_MATCHES = 20
const SHOWN_ADDRESSES = 5

type PreviewCall = Pick<Call, 'services' | 'signal'> & SignedIn

interface Tally {
  events: number
  clients: Set<string>
  lastSeen: number
  isBlockable: boolean
}

type Tallies = Map<string, Tally>

async function readWritten({
  value,
  text,
}: {
  value?: string
  text?: string
}): Promise<Indicator[]> {
  const hasOne = (value === undefined) !== (text === undefined)
  checkFields({ base: hasOne ? null : msg('Give either a value or a text.') })
  if (value !== undefined) return [readEnteredIndicator(value, 'Malware')]
  const entries = await readPasted(text ?? '', 'Malware')
  const count = new Set(entries.map((entry) => entry.value)).size
  checkFields({ base: count > MAX_INDICATORS ? TOO_MANY : null })
  return entries
}

function count(tallies: Tallies, { events: stored }: EventGroup, matcher: Matcher): void {
  for (const { event, events, match } of candidatesOf(stored, matcher)) {
    if (!match) continue
    const tally = tallies.get(match.indicator) ?? {
      events: 0,
      clients: new Set(),
      lastSeen: event.time,
      isBlockable: false,
    }
    tallies.set(match.indicator, tally)
    tally.events += events
    tally.clients.add(event.client)
    tally.lastSeen = Math.max(tally.lastSeen, event.time)
    // As a gateway asks: it sees no URL and no port.
    const { destination, destinationAddress, answers } = event
    const asked = { destination, destinationAddress, answers, onEveryPort: true }
    tally.isBlockable ||= (matcher.match(asked)?.kind ?? 'url') !== 'url'
  }
}

/** Leaves out the sample, and what the customer allows. */
async function search(
  { services, signal }: PreviewCall,
  db: CompanyDb,
  set: IndicatorSet,
): Promise<{ tallies: Tallies; partial: boolean }> {
  const tallies: Tallies = new Map()
  const collectors = await db
    .selectFrom('collectors')
    .select('id')
    .where('kind', '<>', 'sample')
    .where(
      sql<boolean>`not erasing and id in (select collector_id from ${db.table('event_spans')})`,
    )
    .execute()
  if (collectors.length === 0) return { tallies, partial: false }
  const real = new Set(collectors.map(({ id }) => id))
  const version = await readAllowListVersion(db)
  const matcher = withAllowList(set, await allowListOf(db, services, version))
  const reference = await currentReference(services)

  async function read(reader: EventReader): Promise<boolean> {
    let rows = 0
    for await (const groups of readGroups(reader, await findListed(reader, [set], reference))) {
      signal.throwIfAborted()
      if (rows >= MAX_ROWS) return true
      for (const group of groups) {
        rows += group.events.length
        if (real.has(group.collectorId)) count(tallies, group, matcher)
      }
    }
    return false
  }
  return { tallies, partial: await withEvents(services, db, {}, read, signal) }
}

async function takesIndicators(db: CompanyDb, providerId: number): Promise<boolean> {
  const { rows } = await sql`
    select 1 from ${INHERITANCES}
    where ${db.owns('inheritances')} and provider_id = ${providerId} and not exists (
      select from ${ITS_EXCEPTIONS} and source_id in (
        select id from ${tableAcrossCompanies('indicator_sources')}
        where company_id = ${providerId} and entered
      )
    )
  `.execute(db)
  return rows.length > 0
}

async function impactOn(
  call: PreviewCall,
  customer: CompanyRow,
  set: IndicatorSet,
): Promise<Impact> {
  const { services } = call
  const db = forCompany(services.bulkDb, customer.id)
  const { tallies, partial } = await search(call, db, set)
  const { tier } = await planOf(services, customer)
  const applies = await takesIndicators(db, call.company.id)
  const blocks = applies && tallies.size > 0 && (await isBlocking(services, customer))
  const namesMachines = tierIncludes(tier, 'endpoint-detail')
  const matches = [...tallies].map(
    ([indicator, { events, clients, lastSeen, isBlockable }]): ImpactMatch => ({
      indicator,
      events,
      machines: namesMachines ? clients.size : null,
      addresses: namesMachines ? [...clients].slice(0, SHOWN_ADDRESSES) : [],
      last_seen_at: new Date(lastSeen).toISOString(),
      blocked: blocks && isBlockable,
    }),
  )
  return {
    customer: { id: customer.id, uuid: customer.uuid, name: customer.name },
    applies,
    matches_past: tierIncludes(tier, 'past-matching'),
    events: matches.reduce((sum, { events }) => sum + events, 0),
    indicators: matches.length,
    partial,
    matches: matches.sort((one, other) => other.events - one.events).slice(0, SHOWN_MATCHES),
  }
}

/** One customer at a time, so that a preview takes one of the event store's slots. */
export async function previewImpactOf(
  call: PreviewCall,
  written: { value?: string; text?: string },
  query: PageQuery,
): Promise<[Pagination, Impact[]]> {
  const { db, clock } = call.services
  const set = new IndicatorSet({ id: '', name: '' }, { now: () => clock.now().getTime() })
  for (const indicator of await readWritten(written)) set.add(indicator)
  const customers = await reachableCustomers(db, call.caller)
  const { limit, offset } = pageWindow(query)
  const impacts: Impact[] = []
  for (const customer of customers.slice(offset, offset + limit)) {
    call.signal.throwIfAborted()
    impacts.push(await impactOn(call, customer, set))
  }
  return pagedReply(query, customers.length, impacts)
}
