import { SEVERITIES, type Severity } from '../../../src/core/rules/incidents.ts'
import { tierIncludes } from '../../../src/core/rules/tiers.ts'
import { planOf } from '../billing/plan.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Database } from '../database/tables.ts'
import type { IncidentChange, IncidentRow } from '../incidents/tables.ts'
import type { Services } from '../services.ts'

const LISTED_ENDPOINTS = 20

/** What may be told of an incident outside the product. */
export interface Summary {
  company: CompanyRow
  /** Null where it is endpoint detail, and the plan has none. */
  adversary: string | null
  /** The busiest. Null if the plan has no endpoint detail. */
  endpoints: { address: string; name: string | null }[] | null
}

/** An escalation counts only as it crosses the threshold: above it, the alert has been sent. */
export function reaches({ incident, earlierSeverity }: IncidentChange, lowest: Severity): boolean {
  const isEnough = (severity: Severity): boolean =>
    SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(lowest)
  return isEnough(incident.severity) && !(earlierSeverity && isEnough(earlierSeverity))
}

export async function summarise(
  db: Database,
  services: Services,
  incident: IncidentRow,
): Promise<Summary> {
  const company = await db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', incident.company_id)
    .executeTakeFirstOrThrow()
  const { tier } = await planOf({ ...services, db }, company)
  if (!tierIncludes(tier, 'endpoint-detail')) {
    const adversary = incident.names_endpoint ? null : incident.adversary
    return { company, adversary, endpoints: null }
  }
  const endpoints = await db
    .selectFrom('incident_endpoints')
    .select(['client as address', 'client_name as name'])
    .where('company_id', '=', company.id)
    .where('incident_id', '=', incident.id)
    .orderBy('contacts', 'desc')
    .orderBy('client')
    .limit(LISTED_ENDPOINTS)
    .execute()
  return { company, adversary: incident.adversary, endpoints }
}
