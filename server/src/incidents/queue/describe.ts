import { sql } from 'kysely'
import type { QueuedIncident } from '../../../../src/contract/api/incident-queue.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { summarise } from '../read/read-incidents.ts'
import { rowsOfIncident } from '../store/of-incident.ts'
import type { IncidentRow } from '../store/tables.ts'
import { incidentsInReach, inReach, IS_SHAREABLE, OWNER, type QueueCall } from './in-reach.ts'

const NAMED_MACHINES = 3

export interface IncidentKey {
  company_id: number
  id: string
}

type Row = IncidentRow &
  Pick<QueuedIncident, 'company' | 'machines' | 'writable' | 'endpoint_count'> & {
    sees_endpoints: boolean
    touched: number | null
  }

/** As an incident's own page names it. The name in a resolver's log is that of a machine behind it. */
const MACHINE_NAME = sql`coalesce(
  machines.name, log_name,
  case when not coalesce(shared, cardinality(shared_signs) > 0, false) then client_name end,
  host(client)
)`

const MACHINES = sql`array(
  select ${MACHINE_NAME} from (
    select machine_id, sum(contacts) as total, min(client) as lowest,
      (array_agg(client order by last_at desc))[1] as client,
      (array_agg(client_name order by last_at desc) filter (where client_name is not null))[1] as client_name
    from ${rowsOfIncident('incident_endpoints')}
    group by machine_id order by 2 desc, 3, 1 limit ${sql.lit(NAMED_MACHINES)}
  ) as busiest
  left join ${tableAcrossCompanies('machines')}
    on (machines.company_id, machines.id) = (incidents.company_id, machine_id)
  order by total desc, lowest, machine_id
)`

/** By id, in one statement however many companies they belong to. One that has gone is left out. */
export async function describeIncidents(
  call: QueueCall,
  keys: IncidentKey[],
): Promise<Map<string, QueuedIncident>> {
  if (keys.length === 0) return new Map()
  const companies = keys.map(({ company_id }) => company_id)
  const { rows } = await sql<Row>`
    with ${inReach(call)}, wanted as materialized (
      select found.* from unnest(${companies}::integer[], ${keys.map(({ id }) => id)}::uuid[])
        as key (company_id, id),
      lateral (
        select * from ${tableAcrossCompanies('incidents')}
        where (company_id, id) = (key.company_id, key.id) offset 0
      ) as found
    ), spread as (
      select adversary, sample, count(*)::integer as touched from ${incidentsInReach(IS_SHAREABLE)}
      where adversary in (select adversary from wanted) group by 1, 2
    )
    select incidents.*, ${OWNER} as company, rights <> 'read_only' as writable, sees_endpoints, touched,
      (select count(distinct machine_id) from ${rowsOfIncident('incident_endpoints')}) as endpoint_count,
      case when sees_endpoints then ${MACHINES} end as machines
    from wanted as incidents join in_reach using (company_id) left join spread using (adversary, sample)
  `.execute(call.services.db)

  return new Map(
    rows.map((row) => {
      const { company, machines, writable, sees_endpoints: seesEndpoints } = row
      const isOwn = row.names_endpoint || row.test
      const companies_touched = isOwn ? Number(row.state === 'open') : (row.touched ?? 0)
      const summary = summarise({ seesEndpoints, translate: call.translate }, row)
      return [row.id, { ...summary, company, machines, companies_touched, writable }]
    }),
  )
}
