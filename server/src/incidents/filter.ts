import ipaddr from 'ipaddr.js'
import { sql, type RawBuilder } from 'kysely'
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
  const { states, types, severities, labels, from, to } = filters
  checkBounds(filters)
  const conditions = [sql<boolean>`company_id = ${reader.companyId}`]
  if (states?.length) conditions.push(sql`state = any(${states}::text[])`)
  if (types?.length) conditions.push(sql`threat_type = any(${types}::text[])`)
  if (severities?.length) conditions.push(sql`severity::text = any(${severities}::text[])`)

  const text = filters.text?.trim().replaceAll('[.]', '.').replaceAll('[:]', ':')
  if (text) {
    conditions.push(sql`strpos(lower(adversary), lower(${text})) > 0`)
    if (!reader.seesEndpoints) conditions.push(sql`not names_endpoint`)
  }

  const ofEndpoint: Condition[] = []
  if (labels?.length) ofEndpoint.push(await labelFilter(reader.db, reader.companyId, labels))
  const client = filters.client?.trim()
  if (client) {
    requireEndpoints(reader)
    ofEndpoint.push(clientFilter(client))
  }
  if (ofEndpoint.length > 0) {
    conditions.push(sql`id in (
      select incident_id from incident_endpoints
      where company_id = ${reader.companyId} and ${all(ofEndpoint)}
    )`)
  }
  if (from || to) conditions.push(rangeFilter(filters, ofEndpoint))
  return all(conditions)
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
  return sql`first_at < ${end} and last_at >= ${start} and (${evident} or exists (
    select from findings
    where (company_id, adversary, sample) = (incidents.company_id, incidents.adversary, incidents.sample)
      and at >= ${start} and at < ${end} and ${all(ofEndpoint)}
  ))`
}
