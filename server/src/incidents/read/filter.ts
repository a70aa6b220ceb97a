import ipaddr from 'ipaddr.js'
import { sql, type RawBuilder } from 'kysely'
import type { IncidentSelection } from '../../../../src/contract/api/incidents.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { ThreatType } from '../../../../src/contract/rules/threats.ts'
import { UUID } from '../../platform/database/uuid.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { checkBounds } from '../../traffic/store/range.ts'
import { findingsOfEndpoint } from '../store/lookup-keys.ts'
import { rowsOfIncident } from '../store/of-incident.ts'
import { IS_ALLOWED } from '../store/allowed.ts'
import { atWithin, findingTotals, type Bounds } from './finding-totals.ts'
import { requireEndpoints, type Reader } from './reader.ts'
import { sliceIncidents, type Slice } from './slices.ts'

type Condition = RawBuilder<boolean>

/**
 * Runs a query for each slice of the incidents that pass the filters, so that no statement is long.
 * The query is given what follows its `from`.
 */
export async function selectIncidents<Row>(
  reader: Reader,
  filters: IncidentSelection,
  query: (incidents: RawBuilder<unknown>) => RawBuilder<Row>,
): Promise<Row[]> {
  const { db } = reader
  const readsEndpoints = Boolean(
    filters.labels?.length || filters.without_labels?.length || filters.client || filters.machine,
  )
  const slices: Row[][] = []
  for (const slice of await sliceIncidents(db, { readsEndpoints })) {
    const passes = await incidentFilter(reader, filters, slice)
    slices.push((await query(sql`${db.table('incidents')} where ${passes}`).execute(db)).rows)
  }
  return slices.flat()
}

/** A condition on `incidents`. */
async function incidentFilter(
  reader: Reader,
  filters: IncidentSelection,
  slice: Slice,
): Promise<Condition> {
  const { id, states, types, severities, without_labels, from, to } = filters
  checkBounds(filters)
  const conditions = [slice('id')]
  if (id) {
    checkFields({ id: UUID.test(id) ? null : msg('This is not the id of an incident') })
    conditions.push(sql`id = ${id}::uuid`)
  }
  if (states?.length) conditions.push(sql`state = any(${states}::text[])`)
  if (severities?.length) conditions.push(sql`severity::text = any(${severities}::text[])`)

  const text = filters.text?.trim().replaceAll('[.]', '.').replaceAll('[:]', ':')
  if (text) {
    conditions.push(sql`strpos(lower(coalesce(shown_adversary, adversary)), lower(${text})) > 0`)
    if (!reader.seesEndpoints) conditions.push(sql`not names_endpoint`)
  }

  const ofEndpoint = await endpointFilters(reader, filters)
  if (ofEndpoint.length > 0) {
    // Not a join, which the planner may loop over for each incident while it lacks statistics.
    conditions.push(sql`exists (select from ${ownEndpoints(ofEndpoint)} offset 0)`)
  }
  if (without_labels?.length) {
    const labelled = await endpointFilters(reader, { labels: without_labels })
    conditions.push(sql`not exists (select from ${ownEndpoints(labelled)} offset 0)`)
  }
  if (from || to) {
    const counts = sql<boolean>`findings_removed_at is null and not ${IS_ALLOWED}`
    const isInRange = all([counts, rangeFilter(filters, ofEndpoint)])
    conditions.push(filters.range_of === 'no_contact' ? sql`not ${isInRange}` : isInRange)
  }
  if (types?.length) {
    conditions.push(
      sql`threat_types::text[] && ${types}::text[]`,
      sql`${typesFound(findingBounds(filters), ofEndpoint)} && ${types}::text[]`,
    )
  }
  return all(conditions)
}

/** For a row of `incidents`: every value of the `types` filter that it would pass. */
export async function incidentTypes(
  reader: Reader,
  filters: IncidentSelection,
): Promise<RawBuilder<ThreatType[]>> {
  return typesFound(findingBounds(filters), await endpointFilters(reader, filters))
}

export async function endpointFilters(
  reader: Reader,
  filters: IncidentSelection,
): Promise<Condition[]> {
  const [labels, client] = [filters.labels ?? [], filters.client?.trim()]
  const machine = filters.machine?.trim()
  // A label may hold a single address, so to filter by one is to ask about an endpoint.
  if (labels.length > 0 || client || machine) requireEndpoints(reader)
  const conditions = client ? [clientFilter(reader.db, client)] : []
  if (machine) {
    checkFields({ machine: UUID.test(machine) ? null : msg('This is not the id of a machine') })
    conditions.push(sql`machine_id = ${machine}::uuid`)
  }
  if (labels.length > 0) conditions.push(await labelFilter(reader.db, labels))
  return conditions
}

/** The range that the findings themselves must lie in, if there is one. */
export function findingBounds({ from, to, range_of }: IncidentSelection): Bounds | undefined {
  if ((range_of && range_of !== 'any_contact') || !(from || to)) return undefined
  return { from: from ? Date.parse(from) : undefined, to: to ? Date.parse(to) : undefined }
}

function ownEndpoints(conditions: Condition[]): RawBuilder<unknown> {
  return sql`${rowsOfIncident('incident_endpoints', 'endpoint')} and ${all(conditions)}`
}

/**
 * Whether the incident has such a finding, by one look-up for each endpoint that passes. Without
 * the offsets, the planner may hash all of the range's findings for the sake of those few.
 */
function hasFinding(
  types: RawBuilder<unknown>,
  bounds: Bounds,
  ofEndpoint: Condition[],
): Condition {
  if (ofEndpoint.length === 0) {
    return sql`exists (
      select from ${findingTotals(bounds)} as totals where threat_type = any(${types}) offset 0
    )`
  }
  return sql`exists (select from ${ownEndpoints(ofEndpoint)} and exists (
    select from unnest(${types}) as type, lateral (
      select from ${findingsOfEndpoint(sql`type`)}
        and ${atWithin(bounds)} and ${all(ofEndpoint)} offset 0
    ) as found
  ) offset 0)`
}

/** Only an incident of several types needs its findings read. */
function typesFound(bounds: Bounds | undefined, ofEndpoint: Condition[]): RawBuilder<ThreatType[]> {
  if (!bounds && ofEndpoint.length === 0) return sql`threat_types::text[]`
  return sql`(case when cardinality(threat_types) = 1 then threat_types::text[] else array(
    select held from unnest(threat_types::text[]) as held
    where ${hasFinding(sql`array[held]`, bounds ?? {}, ofEndpoint)}
  ) end)`
}

export function all(conditions: Condition[]): Condition {
  return sql`(${sql.join([sql`true`, ...conditions], sql` and `)})`
}

function clientFilter(db: CompanyDb, client: string): Condition {
  const [address = '', bits] = client.split('/')
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address)
  if (!isAddress || address.includes('%') || (bits !== undefined && !ipaddr.isValidCIDR(client))) {
    const holds = (column: string): Condition =>
      sql`strpos(lower(${sql.ref(column)}), lower(${client})) > 0`
    return sql`(${holds('client_name')} or machine_id in (
      select id from ${db.table('machines')} where ${holds('name')} or ${holds('log_name')}
    ))`
  }
  const range =
    bits === undefined ? ipaddr.process(address).toString() : ipaddr.parseCIDR(client).join('/')
  return sql`client <<= ${range}::inet`
}

function rangeFilter(filters: IncidentSelection, ofEndpoint: Condition[]): Condition {
  const { from, to, range_of } = filters
  const start = sql`${from ? new Date(from) : '-infinity'}::timestamptz`
  const end = sql`${to ? new Date(to) : 'infinity'}::timestamptz`
  if (range_of === 'first_contact') return sql`first_at >= ${start} and first_at < ${end}`
  // Only an incident that reaches past the range needs its findings read.
  const evident = sql`first_at >= ${start} ${ofEndpoint.length > 0 ? sql`and` : sql`or`} last_at < ${end}`
  return sql`first_at < ${end} and last_at >= ${start}
    and (${evident} or ${hasFinding(sql`incidents.threat_types`, findingBounds({ from, to }) ?? {}, ofEndpoint)})`
}
