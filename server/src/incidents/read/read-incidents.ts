import { sql } from 'kysely'
import type {
  Incident,
  IncidentEndpoint,
  IncidentSelection,
} from '../../../../src/contract/api/incidents.ts'
import { cutByWeight } from '../../platform/database/steps.ts'
import { UUID } from '../../platform/database/uuid.ts'
import { notFound } from '../../platform/http/refusal.ts'
import { rowsOfIncident } from '../store/of-incident.ts'
import { SEVERITY_RANK } from '../store/severity.ts'
import type { IncidentRow } from '../store/tables.ts'
import { isAllowed } from '../store/allowed.ts'
import { readEndpoints } from './endpoints.ts'
import { selectIncidents } from './filter.ts'
import { shownAdversary, type Reader } from './reader.ts'

const ENDPOINTS_PER_STEP = 20_000
/** What it costs to fetch an incident, counted in endpoints. */
const INCIDENT_COST = 20

const LAST_CONTACT = sql`date_part('epoch', last_at)`
/** The numbers to sort by, the greatest first. */
const ORDERS = {
  last_contact: [LAST_CONTACT, sql`0::float8`],
  first_contact: [sql`date_part('epoch', first_at)`, sql`0::float8`],
  severity: [SEVERITY_RANK, LAST_CONTACT],
  contacts: [sql`contacts`, LAST_CONTACT],
}

export type CountedRow = IncidentRow & { findings: number; endpoint_count: number }

interface Ranked {
  id: string
  findings: number
  major: number
  minor: number
}

/** In the order given. One that has meanwhile gone is left out. */
async function readById(
  { db }: Reader,
  wanted: Pick<Ranked, 'id' | 'findings'>[],
): Promise<CountedRow[]> {
  const steps: CountedRow[][] = []
  // An incident has no more endpoints than findings.
  for (const step of cutByWeight(
    wanted,
    ENDPOINTS_PER_STEP,
    (row) => row.findings + INCIDENT_COST,
  )) {
    const { rows } = await sql<CountedRow>`
      select *, (select count(distinct machine_id) from ${rowsOfIncident('incident_endpoints')}) as endpoint_count
      from ${db.table('incidents')} where id = any(${step.map(({ id }) => id)}::uuid[])
    `.execute(db)
    steps.push(rows)
  }
  const byId = new Map(steps.flat().map((row) => [row.id, row]))
  return wanted.flatMap(({ id }) => byId.get(id) ?? [])
}

/** A page of the incidents that pass the filters, and how many those are in all. */
export async function readRows(
  reader: Reader,
  selection: IncidentSelection,
  { limit, offset }: { limit: number; offset: number },
): Promise<{ rows: CountedRow[]; total: number }> {
  const [major, minor] = ORDERS[selection.order ?? 'last_contact']
  const slices = await selectIncidents(
    reader,
    selection,
    (incidents) => sql<{ total: number; first: Ranked[] | null }>`
      with passed as materialized (
        select id, findings, ${major} as major, ${minor} as minor from ${incidents}
      )
      select (select count(*) from passed) as total, json_agg(ranked) as first from (
        select * from passed order by major desc, minor desc, id limit ${offset + limit}
      ) as ranked
    `,
  )
  const window = slices
    .flatMap(({ first }) => first ?? [])
    .sort(
      (one, other) =>
        other.major - one.major || other.minor - one.minor || (one.id < other.id ? -1 : 1),
    )
    .slice(offset, offset + limit)
  return {
    rows: await readById(reader, window),
    total: slices.reduce((sum, { total }) => sum + total, 0),
  }
}

/** Refuses with 404 unless each id is one of the company's incidents. */
export async function findRows(reader: Reader, ids: string[]): Promise<CountedRow[]> {
  if (!ids.every((id) => UUID.test(id))) throw notFound()
  const { rows: known } = await sql<Pick<Ranked, 'id' | 'findings'>>`
    select id, findings from ${reader.db.table('incidents')} where id = any(${ids}::uuid[])
  `.execute(reader.db)
  const rows = await readById(reader, known)
  if (rows.length < new Set(ids.map((id) => id.toLowerCase())).size) throw notFound()
  return rows
}

export async function findRow(reader: Reader, id: string): Promise<CountedRow> {
  const [row] = await findRows(reader, [id])
  if (!row) throw notFound()
  return row
}

/** By incident: up to `limit` of its machines, or of those that `among` has for it. */
export async function readListedEndpoints(
  reader: Reader,
  rows: CountedRow[],
  limit: number,
  among?: Map<string, string[]>,
): Promise<Map<string, IncidentEndpoint[]>> {
  const endpoints = new Map<string, IncidentEndpoint[]>()
  const weightOf = (row: CountedRow): number => row.endpoint_count + INCIDENT_COST
  for (const step of reader.seesEndpoints ? cutByWeight(rows, ENDPOINTS_PER_STEP, weightOf) : []) {
    const ids = step.map(({ id }) => id)
    const found = await readEndpoints(reader.db, ids, { limit, offset: 0 }, among)
    for (const [id, list] of found) endpoints.set(id, list)
  }
  return endpoints
}

/** The incidents as the reader may see them, each with up to `endpointLimit` endpoints. */
export async function present(
  reader: Reader,
  rows: CountedRow[],
  endpointLimit: number,
): Promise<Incident[]> {
  const endpoints = await readListedEndpoints(reader, rows, endpointLimit)
  return rows.map((row) => ({
    ...summarise(reader, row),
    endpoints: endpoints.get(row.id) ?? null,
  }))
}

export function summarise(
  reader: Pick<Reader, 'seesEndpoints' | 'translate'>,
  row: Omit<CountedRow, 'findings'>,
): Omit<Incident, 'endpoints'> {
  return {
    id: row.id,
    adversary: shownAdversary(reader, row),
    threat_type: row.threat_type,
    threat_types: row.threat_types,
    severity: row.severity,
    state: row.state,
    state_reason: row.state_reason,
    assignee: row.assignee,
    contacts: row.contacts,
    first_contact_at: row.first_at.toISOString(),
    last_contact_at: row.last_at.toISOString(),
    opened_at: row.opened_at.toISOString(),
    findings_removed_at: row.findings_removed_at?.toISOString() ?? null,
    allowed: isAllowed(row) || undefined,
    unreviewed_endpoints: row.unreviewed_endpoints,
    expired_contacts: row.expired_contacts,
    endpoint_count: row.endpoint_count,
    confirmed: row.confirmed,
    found_afterwards: row.found_afterwards,
    test: row.test,
    sample: row.sample,
  }
}
