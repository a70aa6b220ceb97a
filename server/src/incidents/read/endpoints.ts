import { sql } from 'kysely'
import type { IncidentEndpoint } from '../../../../src/contract/api/incidents.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelsOfMachine } from '../../traffic/labels/of-machine.ts'
import { machineDetails } from './machine-details.ts'

type Row = Omit<IncidentEndpoint, 'first_contact_at' | 'last_contact_at'> & {
  incident_id: string
  first_at: Date
  last_at: Date
}

/** A page of each incident's machines, those with the most contacts first. `among` narrows them. */
export async function readEndpoints(
  db: CompanyDb,
  incidentIds: string[],
  { limit, offset }: { limit: number; offset: number },
  among?: Map<string, string[]>,
): Promise<Map<string, IncidentEndpoint[]>> {
  const own = sql`${db.table('incident_endpoints')} where incident_id = wanted.incident_id`
  const chosen = incidentIds.map((id) => among?.get(id)?.join() ?? null)
  const { rows } = await sql<Row>`
    select incident_id, page.machine_id, client, details.*, contacts, first_at, last_at, (
      select coalesce(json_agg(
        json_build_object('id', id, 'name', labels.name, 'relevance', relevance)
        order by relevance desc, lower(labels.name)
      ), '[]')
      from ${db.table('labels')} where id = any(array(
        select unnest(${labelsOfMachine(db, sql`held.address`, sql`collectors`)})
        from unnest(addresses) as held (address)
      ))
    ) as labels
    from unnest(${incidentIds}::uuid[], ${chosen}::text[]) as wanted (incident_id, chosen), lateral (
      select machine_id, sum(contacts)::bigint as contacts, min(client) as lowest,
        min(first_at) as first_at, max(last_at) as last_at
      from ${own} and (chosen is null or machine_id = any(string_to_array(chosen, ',')::uuid[]))
      group by machine_id order by 2 desc, 3, 1 limit ${limit} offset ${offset}
    ) as page, lateral (
      select page.machine_id, (array_agg(collector_id))[1] as collector_id,
        (array_agg(client order by last_at desc))[1] as client,
        (array_agg(client_name order by last_at desc) filter (where client_name is not null))[1] as client_name,
        array_agg(distinct client) as addresses, array_agg(collector_id) as collectors
      from ${own} and machine_id = page.machine_id
    ) as latest, ${machineDetails(db, 'latest')}
    order by contacts desc, lowest, page.machine_id
  `.execute(db)
  const endpoints = new Map(incidentIds.map((id): [string, IncidentEndpoint[]] => [id, []]))
  for (const { incident_id, first_at, last_at, ...endpoint } of rows) {
    endpoints.get(incident_id)?.push({
      ...endpoint,
      first_contact_at: first_at.toISOString(),
      last_contact_at: last_at.toISOString(),
    })
  }
  return endpoints
}
