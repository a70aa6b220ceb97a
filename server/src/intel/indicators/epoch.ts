import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { CompanyRef } from './inheritance.ts'

/** It rises whenever the company's matchers are retired. */
export function epochOfCompany(company: CompanyRef): RawBuilder<number> {
  return sql`coalesce((
    select epoch from ${tableAcrossCompanies('indicator_epochs')} where company_id = ${company}
  ), 0)`
}

export function epochOf(db: CompanyDb): RawBuilder<number> {
  return epochOfCompany(db.companyId)
}
