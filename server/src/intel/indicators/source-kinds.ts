import { sql } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'

/** Somebody else decides what a feed lists, so its entries are vetted. */
export const IS_FEED_SOURCE = sql<boolean>`exists (
  select from ${tableAcrossCompanies('feeds')} where feeds.id = indicator_sources.id
)`

/** The sample's list is made up, so nothing is blocked by it and no mail is matched against it. */
export const IS_SAMPLE_SOURCE = sql<boolean>`exists (
  select from ${tableAcrossCompanies('collectors')}
  where (collectors.company_id, collectors.id) = (indicator_sources.company_id, indicator_sources.collector_id)
    and collectors.kind = 'sample'
)`
