import { sql, type RawBuilder } from 'kysely'
import type { Incident, IncidentSelection } from '../../../src/core/wire/incidents.ts'
import { UUID } from '../database/uuid.ts'
import { notFound } from '../http/refusal.ts'
import { readEndpoints } from './endpoints.ts'
import { shownAdversary, type Reader } from './reader.ts'
import type { IncidentRow } from './tables.ts'

const ORDERS = {
  last_contact: sql`last_at desc, id`,
  first_contact: sql`first_at desc, id`,
  severity: sql`severity desc, last_at desc, id`,
  contacts: sql`contacts desc, last_at desc, id`,
}

type CountedRow = IncidentRow & {
  endpoint_count: number
  /** How many rows passed the filter, on any page. */
  total: number
}

export async function readRows(
  { db }: Reader,
  which: RawBuilder<boolean>,
  {
    limit,
    offset,
    order = 'last_contact',
  }: { limit: number; offset: number } & Pick<IncidentSelection, 'order'>,
): Promise<CountedRow[]> {
  const { rows } = await sql<CountedRow>`
    select *, (
      select count(distinct client) from incident_endpoints
      where (company_id, incident_id) = (page.company_id, page.id)
    ) as endpoint_count
    from (
      select *, count(*) over () as total from incidents where ${which}
      order by ${ORDERS[order]} limit ${limit} offset ${offset}
    ) as page
    order by ${ORDERS[order]}
  `.execute(db)
  return rows
}

/** Refuses with 404 unless each id is one of the company's incidents. */
export async function findRows(reader: Reader, ids: string[]): Promise<CountedRow[]> {
  if (!ids.every((id) => UUID.test(id))) throw notFound()
  const which = sql<boolean>`company_id = ${reader.companyId} and id = any(${ids}::uuid[])`
  const rows = await readRows(reader, which, { limit: ids.length, offset: 0 })
  if (rows.length < new Set(ids.map((id) => id.toLowerCase())).size) throw notFound()
  return rows
}

export async function findRow(reader: Reader, id: string): Promise<CountedRow> {
  const [row] = await findRows(reader, [id])
  if (!row) throw notFound()
  return row
}

/** The incidents as the reader may see them, each with up to `endpointLimit` endpoints. */
export async function present(
  reader: Reader,
  rows: CountedRow[],
  endpointLimit: number,
): Promise<Incident[]> {
  const ids = reader.seesEndpoints ? rows.map(({ id }) => id) : []
  const endpoints = await readEndpoints(reader, ids, { limit: endpointLimit, offset: 0 })
  return rows.map((row) => ({
    id: row.id,
    adversary: shownAdversary(reader, row),
    threat_type: row.threat_type,
    threat_types: row.threat_types,
    severity: row.severity,
    state: row.state,
    state_reason: row.state_reason,
    contacts: row.contacts,
    first_contact_at: row.first_at.toISOString(),
    last_contact_at: row.last_at.toISOString(),
    opened_at: row.opened_at.toISOString(),
    endpoint_count: row.endpoint_count,
    endpoints: endpoints.get(row.id) ?? null,
    confirmed: row.confirmed,
    found_afterwards: row.found_afterwards,
    test: row.test,
    sample: row.sample,
  }))
}
