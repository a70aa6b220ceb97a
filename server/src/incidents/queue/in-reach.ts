import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { hasEndpointDetail } from '../../tenancy/companies/plan.ts'
import { reachedSupervisions } from '../../tenancy/sessions/reach.ts'

export type QueueCall = Pick<Call, 'services' | 'translate' | 'ip'> & SignedIn

/**
 * The common table expression `in_reach`: the caller's own company and their customers. Every query
 * of the queue joins it, and that join is what keeps other companies out.
 */
export function inReach({ services, caller }: QueueCall): RawBuilder<unknown> {
  return sql`in_reach as materialized (
    select company_id, rights, group_id, external_id, uuid, name,
      ${hasEndpointDetail(services.clock.now())} as sees_endpoints
    from (
      select company_id, rights, group_id, external_id from ${reachedSupervisions(caller)} as reached
      union all select ${caller.home.id}::integer, ${caller.rights}::text, null, null
    ) as listed join companies on companies.id = company_id
  )`
}

/**
 * Follows a `from`: the incidents in reach that meet a condition. One look-up for each company,
 * since a planner without statistics may otherwise loop over the companies for each incident.
 */
export function incidentsInReach(condition: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`in_reach join lateral (
    select * from ${tableAcrossCompanies('incidents')}
    where company_id = in_reach.company_id and ${condition} offset 0
  ) as incidents using (company_id)`
}

/** Over `in_reach`. */
export const OWNER = sql`json_build_object(
  'id', company_id, 'uuid', uuid, 'name', in_reach.name, 'external_id', external_id
)`

/** Over `incidents`. A company's own machine is no adversary of another, whatever its address. */
export const IS_SHAREABLE = sql`incidents.state = 'open' and not incidents.names_endpoint and not incidents.test`
