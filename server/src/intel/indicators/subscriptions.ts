import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { MATCH_PAST } from './jobs.ts'
import { passOn } from './sharing.ts'

/** An empty source for `replaceSource` to fill, unless it exists. Without a company it is shared. */
export async function ensureSource(
  { db, clock }: Pick<Services, 'db' | 'clock'>,
  { id, name, companyId }: { id: string; name: string; companyId?: number | null },
): Promise<void> {
  await acrossCompanies(db)
    .insertInto('indicator_sources')
    .values({ id, name, company_id: companyId, created_at: clock.now() })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ name }))
    .execute()
}

/** Has a shared source match for a company, its past included. */
export async function subscribe(
  db: CompanyDb,
  services: Services,
  sourceId: string,
): Promise<void> {
  const { companyId } = db
  await db
    .insertInto('source_subscriptions')
    .values({ company_id: companyId, source_id: sourceId })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  const update = { sourceId }
  await services.use(jobQueue).enqueue(db, MATCH_PAST, { companyId, update }, { companyId })
  await passOn(db, services, { update })
  announceChange(services, companyId)
}

/** What the source has found stays. */
export async function unsubscribe(
  db: CompanyDb,
  services: Services,
  sourceId: string,
): Promise<void> {
  await db.deleteFrom('source_subscriptions').where('source_id', '=', sourceId).execute()
  announceChange(services, db.companyId)
}

export function announceChange(services: Services, companyId: number): void {
  services.live.publish(companyId, ['intel'])
}
