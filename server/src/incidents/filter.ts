import ipaddr from 'ipaddr.js'
import { sql, type RawBuilder } from 'kysely'
import type { ThreatType } from '../../../src/core/rules/threats.ts'
import type { IncidentSelection } from '../../../src/core/wire/incidents.ts'
import { checkBounds } from '../activity/range.ts'
import { labelFilter } from '../labels/membership.ts'
import { requireEndpoints, type Reader } from './reader.ts'

type Condition = RawBuilder<boolean>

/** A condition on `incidents`. */
export async function incidentFilter(
  reader: Reader,
  filters: IncidentSelection,
): Promise<Condition> {
  const { states, types, severities, from, to } = filters
  checkBounds(filters)
  const conditions = [sql<boolean>`company_id = ${reader.companyId}`]
  if (states?.length) conditions.push(sql`state = any(${states}::text[])`)
  if (severities?.length) conditions.push(sql`severity::text = any(${severities}::text[])`)

  const text = filters.text?.trim().replaceAll('[.]', '.').replaceAll('[:]', ':')
  if (text) {
    conditions.push(sql`strpos(lower(adversary), lower(${text})) > 0`)
    if (!reader.seesEndpoints) conditions.push(sql`not names_endpoint`)
  }

  const ofEndpoint = await endpointFilters(reader, filters)
  if (ofEndpoint.length > 0) {
    conditions.push(sql`id in (
      select incident_id from incident_endpoints
      where company_id = ${reader.companyId} and ${all(ofEndpoint)}
    )`)
  }
  if (from || to) conditions.push(rangeFilter(filters, ofEndpoint))
  if (types?.length) {
    conditions.push(
      sql`threat_types::text[] && ${types}::text[]`,
      sql`${typesFound(findingFilters(filters, ofEndpoint))} && ${types}::text[]`,
    )
  }
  return all(conditions)
}

/** For a row of `incidents`: every value of the `types` filter that it would pass. */
export async function incidentTypes(
  reader: Reader,
  filters: IncidentSelection,
): Promise<RawBuilder<ThreatType[]>> {
  return typesFound(findingFilters(filters, await endpointFilters(reader, filters)))
}

/** For a row of `incidents`: how many of its contacts pass the filters themselves. */
export async function matchingContacts(
  reader: Reader,
  filters: IncidentSelection,
): Promise<RawBuilder<number>> {
  const conditions = findingFilters(filters, await endpointFilters(reader, filters))
  if (filters.types?.length) conditions.push(sql`threat_type = any(${filters.types}::text[])`)
  if (conditions.length === 0) return sql`contacts`
  return sql`(select coalesce(sum(events), 0)::bigint from ${ownFindings(conditions)})`
}

async function endpointFilters(reader: Reader, filters: IncidentSelection): Promise<Condition[]> {
  const [labels, client] = [filters.labels ?? [], filters.client?.trim()]
  // A label may hold a single address, so to filter by one is to ask about an endpoint.
  if (labels.length > 0 || client) requireEndpoints(reader)
  const conditions = client ? [clientFilter(client)] : []
  if (labels.length > 0) conditions.push(await labelFilter(reader.db, reader.companyId, labels))
  return conditions
}

function findingFilters(
  { from, to, range_of }: IncidentSelection,
  ofEndpoint: Condition[],
): Condition[] {
  const conditions = [...ofEndpoint]
  if (range_of === 'first_contact') return conditions
  if (from) conditions.push(sql`at >= ${new Date(from)}`)
  if (to) conditions.push(sql`at < ${new Date(to)}`)
  return conditions
}

function ownFindings(conditions: Condition[]): RawBuilder<unknown> {
  return sql`findings
    where (company_id, adversary, sample) = (incidents.company_id, incidents.adversary, incidents.sample)
      and ${all(conditions)}`
}

/** Only an incident of several types needs its findings read. */
function typesFound(ofFinding: Condition[]): RawBuilder<ThreatType[]> {
  if (ofFinding.length === 0) return sql`threat_types::text[]`
  return sql`(case when cardinality(threat_types) = 1 then threat_types::text[] else array(
    select held from unnest(threat_types::text[]) as held
    where exists (select from ${ownFindings([...ofFinding, sql`threat_type = held`])})
  ) end)`
}

function all(conditions: Condition[]): Condition {
  return sql`(${sql.join([sql`true`, ...conditions], sql` and `)})`
}

function clientFilter(client: string): Condition {
  const [address = '', bits] = client.split('/')
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address)
  if (!isAddress || address.includes('%') || (bits !== undefined && !ipaddr.isValidCIDR(client))) {
    return sql`strpos(lower(client_name), lower(${client})) > 0`
  }
  const range =
    bits === undefined ? ipaddr.process(address).toString() : ipaddr.parseCIDR(client).join('/')
  return sql`client <<= ${range}::inet`
}

function rangeFilter(
  { from, to, range_of }: IncidentSelection,
  ofEndpoint: Condition[],
): Condition {
  const start = sql`${from ? new Date(from) : '-infinity'}::timestamptz`
  const end = sql`${to ? new Date(to) : 'infinity'}::timestamptz`
  if (range_of === 'first_contact') return sql`first_at >= ${start} and first_at < ${end}`
  // Only an incident that reaches past the range needs its findings read.
  const evident = sql`first_at >= ${start} ${ofEndpoint.length > 0 ? sql`and` : sql`or`} last_at < ${end}`
  // Without the offset, the planner may hash all of the range's findings for the sake of those few.
  const within = ownFindings([sql`at >= ${start} and at < ${end}`, ...ofEndpoint])
  return sql`first_at < ${end} and last_at >= ${start}
    and (${evident} or exists (select from ${within} offset 0))`
}
