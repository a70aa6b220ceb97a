import { sql, type RawBuilder } from 'kysely'
import type { Incident, IncidentSelection } from '../../../../src/contract/api/incidents.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { cutByWeight } from '../../platform/database/steps.ts'
import { rowsOfIncident } from '../store/of-incident.ts'
import { all, endpointFilters, findingBounds } from './filter.ts'
import { endpointTotals } from './finding-totals.ts'
import { present, readListedEndpoints, type CountedRow } from './read-incidents.ts'
import type { Reader } from './reader.ts'
import { ROWS_PER_STEP } from './slices.ts'

/** By machine's id. Findings without a machine are under null. */
type Contacts = Map<string | null, number>

const WHOLE_ENDPOINTS = sql`(
  select machine_id, client, client_name, collector_id, incidents.threat_type, contacts as events
  from ${rowsOfIncident('incident_endpoints')}
)`

/** By incident: the contacts that pass the filters themselves. One whose all do is left out. */
async function readMatching(
  reader: Reader,
  filters: IncidentSelection,
  incidents: CountedRow[],
): Promise<Map<string, Contacts>> {
  const { db } = reader
  const { from = -Infinity, to = Infinity } = findingBounds(filters) ?? {}
  const ofEndpoint = await endpointFilters(reader, filters)
  const ofType = filters.types?.length
    ? [sql<boolean>`threat_type = any(${filters.types}::text[])`]
    : []
  const isWhole = ({ first_at, last_at, threat_types }: CountedRow): boolean =>
    threat_types.every((type) => ofType.length === 0 || filters.types?.includes(type)) &&
    first_at.getTime() >= from &&
    last_at.getTime() < to
  const cut = incidents.filter((row) => ofEndpoint.length > 0 || !isWhole(row))

  const matching = new Map(cut.map(({ id }): [string, Contacts] => [id, new Map()]))
  async function add(step: CountedRow[], totals: RawBuilder<unknown>): Promise<void> {
    const { rows } = await sql<{ id: string; machines: [string | null, number][] | null }>`
      select id, (
        select json_agg(json_build_array(machine_id, events)) from (
          select machine_id, sum(events) as events from ${totals} as totals
          where events is not null and ${all([...ofType, ...ofEndpoint])} group by 1
        ) as summed
      ) as machines
      from ${db.table('incidents')} where id = any(${step.map(({ id }) => id)}::uuid[])
    `.execute(db)
    for (const { id, machines } of rows) {
      const held = matching.get(id)
      for (const [machine, count] of machines ?? []) {
        held?.set(machine, (held.get(machine) ?? 0) + count)
      }
    }
  }

  for (const step of cutByWeight(cut, ROWS_PER_STEP, ({ findings }) => findings)) {
    if (step.every(isWhole)) await add(step, WHOLE_ENDPOINTS)
    else {
      const start = Math.max(from, Math.min(...step.map((row) => row.first_at.getTime())))
      const end = Math.min(to, Math.max(...step.map((row) => row.last_at.getTime() + 1)))
      const large = step.find(({ findings }) => findings > ROWS_PER_STEP)
      const length = large ? Math.ceil(ROWS_PER_STEP / (large.endpoint_count || 1)) * DAY : Infinity
      // From whole days, which cut no quarter hour, unless the filter's own bound is nearer.
      const last = Math.min(to, Math.ceil(end / DAY) * DAY)
      for (let day = Math.floor(start / DAY) * DAY; day < last; day += length) {
        const window = { from: Math.max(from, day), to: Math.min(last, day + length) }
        await add(step, endpointTotals(window))
      }
    }
  }
  return matching
}

function busiestFirst(contacts: Contacts): string[] {
  return [...contacts]
    .sort(([one, first], [other, second]) => second - first || (`${one}` < `${other}` ? -1 : 1))
    .flatMap(([machine]) => machine ?? [])
}

/** As `present`, with the part of each incident that passes the filters. */
export async function presentMatching(
  reader: Reader,
  filters: IncidentSelection,
  rows: CountedRow[],
  limit: number,
): Promise<Incident[]> {
  const matching = await readMatching(reader, filters, rows)
  const machines = new Map([...matching].map(([id, contacts]) => [id, busiestFirst(contacts)]))
  const among = new Map([...machines].map(([id, ids]) => [id, ids.slice(0, limit)]))
  const cut = rows.filter(({ id }) => matching.has(id))
  const endpoints = await readListedEndpoints(reader, cut, limit, among)
  return (await present(reader, rows, limit)).map((incident) => {
    const { id } = incident
    const contacts = [...(matching.get(id)?.values() ?? [incident.contacts])]
    const ids = machines.get(id)
    const listed = endpoints
      .get(id)
      ?.sort(
        (one, other) => (ids?.indexOf(one.machine_id) ?? 0) - (ids?.indexOf(other.machine_id) ?? 0),
      )
    return {
      ...incident,
      matching_contacts: contacts.reduce((sum, count) => sum + count, 0),
      matching_endpoint_count: ids?.length ?? incident.endpoint_count,
      matching_endpoints: listed ?? incident.endpoints,
    }
  })
}
