import { sql } from 'kysely'
import { tierIncludes } from '../../../../src/contract/rules/tiers.ts'
import { INHERITED_AUTOPILOT } from '../../intel/indicators/inheritance.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { planOf } from '../../tenancy/companies/plan.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'

export async function hasAutopilot(services: Services, company: CompanyRow): Promise<boolean> {
  return tierIncludes((await planOf(services, company)).tier, 'autopilot')
}

/** The providers whose policy turns Autopilot on for the company. */
export async function autopilotProviders(db: CompanyDb): Promise<{ id: number; name: string }[]> {
  const { rows } = await sql<{ id: number; name: string }>`
    select id, name from ${INHERITED_AUTOPILOT} join companies on companies.id = provider_id
    where ${db.owns('inherited')} order by id
  `.execute(db)
  return rows
}

/** The switch stays on through a change of plan, so both are checked. */
export async function isBlocking(services: Services, company: CompanyRow): Promise<boolean> {
  if (!(await hasAutopilot(services, company))) return false
  if (company.autopilot_status) return true
  return (await autopilotProviders(forCompany(services.db, company.id))).length > 0
}

export async function switchAutopilot(db: CompanyDb, autopilot_status: boolean): Promise<void> {
  await db
    .updateTable('companies')
    .set({ autopilot_status })
    .where('id', '=', db.companyId)
    .execute()
}
