import {
  isUpgrade,
  TIER_CODES,
  tierIncludes,
  tierOf,
  TIERS,
  type Tier,
} from '../../../../src/contract/rules/tiers.ts'
import { rateIncidents } from '../../incidents/store/severity.ts'
import { queueWithdrawal } from '../../intel/indicators/queue-withdrawal.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { pastJob } from '../past/past-job.ts'

export async function storedTier(db: CompanyDb): Promise<Tier> {
  const { billing_tier } = await db
    .selectFrom('companies')
    .select('billing_tier')
    .where('id', '=', db.companyId)
    .executeTakeFirstOrThrow()
  return tierOf(billing_tier)
}

/** A trial starts now, and a request that the tier satisfies is closed. Hold the company's lock. */
export async function changeTier(
  services: Services,
  db: CompanyDb,
  tier: Tier,
  actor: string,
): Promise<void> {
  const { companyId } = db
  const from = await storedTier(db)
  await db
    .updateTable('companies')
    .set({ billing_tier: TIER_CODES[tier] })
    .where('id', '=', companyId)
    .execute()
  await db.deleteFrom('trials').execute()
  if (tier === 'trial') {
    await db
      .insertInto('trials')
      .values({ company_id: companyId, started_at: services.clock.now() })
      .execute()
  }
  if (tierIncludes(tier, 'past-matching') && !tierIncludes(from, 'past-matching')) {
    await services.use(jobQueue).enqueue(db, pastJob, { companyId }, { companyId })
    await queueWithdrawal(db, services)
  }
  await rateIncidents(db)
  const satisfied = TIERS.filter((asked) => !isUpgrade(tier, asked))
  await db.deleteFrom('upgrade_requests').where('tier', 'in', satisfied).execute()
  const source = { services: { ...services, db }, company: { id: companyId }, actor }
  await audit(source, 'tier_changed', { from, to: tier })
}
