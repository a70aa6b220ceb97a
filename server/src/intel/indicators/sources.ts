import { randomUUID } from 'node:crypto'
import { sql, type RawBuilder, type SelectQueryBuilder } from 'kysely'
import type { Indicator } from '../../parsing/indicators/indicator.ts'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Tables } from '../../platform/database/tables.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { deleteSource, discardSource } from './discard-source.ts'
import { fillSource } from './fill-source.ts'
import { INHERITED_SOURCES, sourcesOffered, type CompanyRef } from './inheritance.ts'
import { checkQuota } from './quota.ts'
import { announceLists, passOn } from './sharing.ts'

interface NewSource {
  id?: string
  name: string
  /** The upload that brought the list. Deleting it deletes the list. */
  collectorId?: string
}

/**
 * Stores a company's own list and counts its distinct indicators. It is written batch by batch,
 * so that a slow upload holds no transaction open, and starts to match only once it is complete.
 */
export async function addIndicatorSource(
  services: Services,
  companyId: number,
  { id = randomUUID(), name, collectorId }: NewSource,
  batches: AsyncIterable<Indicator[]> | Iterable<Indicator[]>,
): Promise<{ id: string; indicators: number }> {
  const { clock } = services
  const db = forCompany(services.db, companyId)
  await db
    .insertInto('indicator_sources')
    .values({ id, name, company_id: companyId, collector_id: collectorId, created_at: clock.now() })
    .execute()
  try {
    const source = db.updateTable('indicator_sources').where('id', '=', id)
    const size = await fillSource(db, id, batches, async (grown) => {
      await checkQuota(services, id, grown)
      // At once, so that lists that arrive together count against each other.
      await source.set(grown).execute()
    })
    await source.set({ ...size, version: randomUUID() }).execute()
    if (await isOffered(db, id)) await passOn(db, services, { update: { sourceId: id } })
    await announceLists(db, services)
    return { id, indicators: size.size }
  } catch (error) {
    if (!db.isTransaction) await removeIndicatorSource(services, companyId, id)
    throw error
  }
}

/** False if the company has no such source. */
export async function removeIndicatorSource(
  services: Services,
  companyId: number,
  id: string,
): Promise<boolean> {
  const db = forCompany(services.db, companyId)
  if (await isOffered(db, id)) await passOn(db, services, { withdrawn: id })
  if (!(await discardSource(db, id))) return false
  await announceLists(db, services)
  await deleteSource(services.db, id)
  return true
}

async function isOffered(db: CompanyDb, id: string): Promise<boolean> {
  const offered = sql`select 1 from ${sourcesOffered(db.companyId)} where id = ${id}`
  return (await offered.execute(db)).rows.length > 0
}

/** The sources that match for a company: its own, those that it subscribes to, and its providers'. */
export function isSourceOf(company: CompanyRef): RawBuilder<boolean> {
  return sql`(indicator_sources.company_id = ${company} or indicator_sources.id = any(array(
    select source_id from ${tableAcrossCompanies('source_subscriptions')} where company_id = ${company}
    union all select source_id from ${INHERITED_SOURCES} where company_id = ${company}
  )))`
}

/** Those sources. The scoped handle alone would leave out the shared ones. */
export function selectSources(
  db: CompanyDb,
): SelectQueryBuilder<Tables, 'indicator_sources', object> {
  return acrossCompanies(db).selectFrom('indicator_sources').where(isSourceOf(db.companyId))
}
