import { TIER_CODES, type Tier } from '../../../../src/contract/rules/tiers.ts'
import { changeTier } from '../../pipeline/tiers/change-tier.ts'
import type { Services } from '../../platform/services/services.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { planOf, type Plan } from '../../tenancy/companies/plan.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'

/** The operator's change. */
export async function setTier(services: Services, company: CompanyRow, tier: Tier): Promise<Plan> {
  await withCompanyLock(services.db, company.id, (db) => changeTier(services, db, tier, 'operator'))
  services.live.publish(company.id, ['company', 'incidents'])
  return planOf(services, { ...company, billing_tier: TIER_CODES[tier] })
}
