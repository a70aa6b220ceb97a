import {
  isUpgrade,
  TIER_CODES,
  tierOf,
  TIERS,
  TRIAL_DAYS,
  type Tier,
} from '../../../src/core/rules/tiers.ts'
import { DAY } from '../../../src/core/rules/wall-clock.ts'
import { audit } from '../audit/audit.ts'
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

/** The operator's change. A trial starts now, and a request that the tier satisfies is closed. */
export async function setTier(services: Services, company: CompanyRow, tier: Tier): Promise<Plan> {
  const { id: company_id } = company
  const billing_tier = TIER_CODES[tier]
  await services.db.transaction().execute(async (db) => {
    await db.updateTable('companies').set({ billing_tier }).where('id', '=', company_id).execute()
    await db.deleteFrom('trials').where('company_id', '=', company_id).execute()
    if (tier === 'trial') {
      await db
        .insertInto('trials')
        .values({ company_id, started_at: services.clock.now() })
        .execute()
    }
    const satisfied = TIERS.filter((asked) => !isUpgrade(tier, asked))
    await db
      .deleteFrom('upgrade_requests')
      .where('company_id', '=', company_id)
      .where('tier', 'in', satisfied)
      .execute()
    const details = { from: tierOf(company.billing_tier), to: tier }
    await audit(
      { services: { ...services, db }, company, actor: 'operator' },
      'tier_changed',
      details,
    )
  })
  services.live.publish(company_id, ['company'])
  return planOf(services, { ...company, billing_tier })
}
