import { sql } from 'kysely'
import type { IntelSource } from '../../../../src/contract/api/intel.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import { INHERITED_SOURCES } from '../../intel/indicators/inheritance.ts'
import { selectSources } from '../../intel/indicators/sources.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { PageQuery } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

const origin = sql<IntelSource['origin']>`case
  when entered then 'entered'
  when collector_id is not null then 'upload'
  when exists (
    select from ${tableAcrossCompanies('feeds')}
    where feeds.id = indicator_sources.id and catalogue_id is not null
  ) then 'public_feed'
  when company_id is not null then 'own_feed'
  else 'public_feed'
end`

/** The company's own sources, the shared feeds that it subscribes to, and what it inherits. */
export function readIntelSources(
  db: CompanyDb,
  query: PageQuery,
  now: Date,
): Promise<[Pagination, IntelSource[]]> {
  const count = sql`select count(*)::int from indicators where source_id = indicator_sources.id`
  const provider = sql<string | null>`(
    select min(companies.name) from ${INHERITED_SOURCES} join companies on companies.id = provider_id
    where ${db.owns('inherited')} and source_id = indicator_sources.id
      and source_id not in (select source_id from ${db.table('source_subscriptions')})
  )`
  const sources = selectSources(db)
    .where('version', 'is not', null)
    .select(['id', 'name', 'created_at', origin.as('origin')])
    .select(sql<number>`case when entered then (${count}) else size end`.as('total'))
    .select(sql<number>`(${count} and exception = 0 and expires_at <= ${now})`.as('expired'))
    .select(provider.as('provider'))
    .orderBy('created_at')
    .orderBy('id')
  return readPage(sources, query, ({ total, created_at, provider, ...source }) => ({
    ...source,
    ...(provider !== null && { provider }),
    indicators: total - source.expired,
    created_at: created_at.toISOString(),
  }))
}
