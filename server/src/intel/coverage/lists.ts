import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { CompanyRef } from '../indicators/inheritance.ts'
import { IS_SAMPLE_SOURCE } from '../indicators/source-kinds.ts'
import { isSourceOf } from '../indicators/sources.ts'

/** The rows of `indicator_sources` that match for a company, in raw SQL. */
export function sourcesOf(company: CompanyRef): RawBuilder<unknown> {
  return sql`(
    select * from ${tableAcrossCompanies('indicator_sources')} where ${isSourceOf(company)}
  ) as indicator_sources`
}

/** A query with a row for each feed or list that can find a real threat now. */
export function currentLists(company: CompanyRef, now: Date): RawBuilder<unknown> {
  return sql`
    select id from ${sourcesOf(company)}
    where version is not null and not ${IS_SAMPLE_SOURCE} and has_indicator_at(id, ${now})
  `
}

/** A query with a row for each feed or list whose indicators apply to traffic as old as `time`. */
export function listsValidBy(company: CompanyRef, time: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`
    select id from ${sourcesOf(company)}
    where version is not null and not ${IS_SAMPLE_SOURCE} and has_indicator_by(id, ${time})
  `
}

export async function hasCurrentList(db: CompanyDb, now: Date): Promise<boolean> {
  const { rows } = await sql`${currentLists(db.companyId, now)} limit 1`.execute(db)
  return rows.length > 0
}
