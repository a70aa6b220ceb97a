import { sql, type RawBuilder } from 'kysely'
import { allowListFrom } from '../../parsing/indicators/allow-list.ts'
import type { Indicator, Matcher } from '../../parsing/indicators/indicator.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { INHERITANCES, INHERITED_ENTRIES, ITS_EXCEPTIONS, type CompanyRef } from './inheritance.ts'

export type Allowed = Pick<Indicator, 'kind' | 'value'>

const loadedLists = (): Map<number, { version: string; list?: Matcher }> => new Map()

/**
 * Entries and exceptions are never edited and their numbers only grow, so this tells any change.
 * Null for none. It reads none of a provider's entries, as every batch of every customer asks.
 */
export function allowListVersionOf(company: CompanyRef): RawBuilder<string | null> {
  return sql`nullif(concat_ws(',', (
    select count(*) || ' ' || max(position) from ${tableAcrossCompanies('allowed_entries')}
    where company_id = ${company}
  ), (
    select string_agg(concat_ws(':', provider_id, allow_list_revision, (
      select count(*) || ' ' || max(id) from ${ITS_EXCEPTIONS}
    )), ',' order by provider_id)
    from ${INHERITANCES} where company_id = ${company}
  )), '')`
}

export function allowListVersion(db: CompanyDb): RawBuilder<string | null> {
  return allowListVersionOf(db.companyId)
}

export async function readAllowListVersion(db: CompanyDb): Promise<string | null> {
  const read = db.selectNoFrom(allowListVersion(db).as('version'))
  return (await read.executeTakeFirstOrThrow()).version
}

/** The company's own entries and those that it inherits, oldest first. */
export async function readAllowed(db: CompanyDb): Promise<Allowed[]> {
  const { rows } = await sql<Allowed>`
    select kind, value from (
      select kind, value, position from ${db.table('allowed_entries')}
      union all select kind, value, position from ${INHERITED_ENTRIES} where ${db.owns('inherited')}
    ) as entries order by position
  `.execute(db)
  return rows
}

/** Undefined if nothing is allowed. */
export async function allowListOf(
  db: CompanyDb,
  services: Services,
  version: string | null,
): Promise<Matcher | undefined> {
  if (version === null) return undefined

  const cache = services.use(loadedLists)
  const loaded = cache.get(db.companyId)
  if (loaded?.version === version) return loaded.list
  const entries = await readAllowed(db)
  const list = entries.length > 0 ? allowListFrom(entries) : undefined
  cache.set(db.companyId, { version, list })
  return list
}
