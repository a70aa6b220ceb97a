import { tierOf, TRIAL_DAYS, type Tier } from '../../../src/core/rules/tiers.ts'
import { DAY } from '../../../src/core/rules/wall-clock.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Services } from '../services.ts'

export interface Plan {
  /** What applies now: `free` once a trial has ended. */
  tier: Tier
  trialEndsAt?: Date
}

/** Ask this, not `billing_tier`, what a company may use: a trial ends with no change to the row. */
export async function planOf({ db, clock }: Services, company: CompanyRow): Promise<Plan> {
  const tier = tierOf(company.billing_tier)
  if (tier !== 'trial') return { tier }
  const trial = await db
    .selectFrom('trials')
    .select('started_at')
    .where('company_id', '=', company.id)
    .executeTakeFirst()
  const start = trial?.started_at ?? company.created_at
  const trialEndsAt = new Date(start.getTime() + TRIAL_DAYS * DAY)
  return { tier: clock.now() < trialEndsAt ? 'trial' : 'free', trialEndsAt }
}
