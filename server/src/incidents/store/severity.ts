import { sql } from 'kysely'
import { BASE_SEVERITY, SEVERITIES } from '../../../../src/contract/rules/incidents.ts'
import { RELEVANCE } from '../../../../src/contract/rules/relevance.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { endOfEndpointDetail } from '../../tenancy/companies/plan.ts'
import { labelsOfMachine } from '../../traffic/labels/of-machine.ts'
import { rowsOfIncident } from './of-incident.ts'

const TYPES = Object.keys(BASE_SEVERITY)
/** Positions in `SEVERITIES`, counted from one as SQL does. */
const LEVELS = Object.values(BASE_SEVERITY).map((severity) => SEVERITIES.indexOf(severity) + 1)
const LOW = SEVERITIES.indexOf('low') + 1

/** Of a row of `incidents`: its severity as a number. In a subquery, the list is made only once. */
export const SEVERITY_RANK = sql<number>`array_position((select enum_range(null::severity)), severity)`

/**
 * Sets the type and severity of these incidents, or of all. The most relevant machine moves the
 * type's severity a step up or down. Only the incidents, endpoints and labels from while the plan had
 * endpoint detail count: a label of one address would tell whether that machine is in an incident.
 */
export async function rateIncidents(db: CompanyDb, ids?: string[]): Promise<void> {
  const medium = sql.lit(RELEVANCE.medium)
  const detailEnd = await endOfEndpointDetail(db)
  const relevances = sql`(
    select jsonb_object_agg(id, relevance) from ${db.table('labels')}
    where changed_at < ${detailEnd}::text::timestamptz
  )`
  await sql`
    update incidents set (threat_type, severity) = (
      select threat, (enum_range(null::severity))[
        case when test then 1 else greatest(${LOW}::int, level - ${medium} + coalesce((
          select max(coalesce((
            select max((${relevances} ->> label::text)::int)
            from unnest(${labelsOfMachine(db, sql`client`, sql`array[collector_id]`)}) as label
          ), ${medium}))
          from ${rowsOfIncident('incident_endpoints', 'endpoint')} and ${relevances} is not null
            and greatest(incidents.opened_at, endpoint.first_at) < ${detailEnd}::text::timestamptz
        ), ${medium})) end
      ]
      from unnest(${TYPES}::text[], ${LEVELS}::int[]) with ordinality as base (threat, level, rank)
      where threat = any(threat_types) order by rank limit 1
    )
    where ${db.owns('incidents')} and ${ids ? sql`id = any(${ids}::uuid[])` : sql`true`}
  `.execute(db)
}
