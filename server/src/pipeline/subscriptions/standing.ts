import { isUpgrade, TIERS, type Tier } from '../../../../src/contract/rules/tiers.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import type { Subscription } from '../../tenancy/marketplace/tables.ts'
import { changeTier, storedTier } from '../tiers/change-tier.ts'

const ACTOR = 'AWS Marketplace'

/** AWS can send a buyer here before the purchase has gone through. */
const CONFIRMATION_MS = DAY

/** What AWS has said of a subscription. Silence is never turned into one. */
export type Standing =
  | ({ state: 'active' } & Pick<Subscription, 'tier' | 'allowances' | 'expires_at'>)
  | { state: 'expired' | 'ended' }

export function highest(tiers: (Tier | null)[]): Tier | null {
  return TIERS.findLast((tier) => tiers.includes(tier)) ?? null
}

function paidTier(subscriptions: Subscription[]): Tier | null {
  return highest(subscriptions.filter(({ followed }) => followed).map(({ tier }) => tier))
}

function withStanding(old: Subscription, standing: Standing, now: Date): Partial<Subscription> {
  if (standing.state === 'active') return { ...standing, ended_at: null }
  const isNew = old.linked_at !== null && +now - +old.linked_at < CONFIRMATION_MS
  if (old.state === 'unconfirmed' && isNew && !old.cancelled_at) return {}
  if (old.ended_at) return { tier: null }
  const hasRunOut = old.expires_at !== null && old.expires_at <= (old.cancelled_at ?? now)
  return {
    state: hasRunOut ? 'expired' : standing.state,
    tier: null,
    ended_at: old.cancelled_at ?? now,
    metered_to: null,
  }
}

async function followTier(
  services: Services,
  db: CompanyDb,
  before: Subscription[],
  after: Subscription[],
): Promise<void> {
  const [was, paid] = [paidTier(before), paidTier(after)]
  if (was === paid) return
  const [current, next] = [await storedTier(db), paid ?? 'free']
  // A subscription takes away only what it gave, not what the operator did.
  const isOperators =
    (was !== null && isUpgrade(was, current)) ||
    after.some(({ followed, ended_at }) => !followed && !ended_at)
  const isLoss = was !== null && isUpgrade(next, was)
  if (isUpgrade(current, next) ? isLoss : isOperators) return
  if (next !== current) await changeTier(services, db, next, ACTOR)
}

/** Stores a subscription's state, the tier that follows and their audit entries, all or none. */
export async function applyStanding(
  services: Services,
  { company_id, license_arn }: Subscription,
  standing: Standing,
): Promise<void> {
  const now = services.clock.now()
  const hasChanged = await withCompanyLock(services.db, company_id, async (db) => {
    const before = await db
      .selectFrom('cloud_accounts')
      .selectAll()
      .where('linked_at', 'is not', null)
      .execute()
    const old = before.find((one) => one.license_arn === license_arn)
    if (!old) return false
    const row = await db
      .updateTable('cloud_accounts')
      .set({ ...withStanding(old, standing, now), checked_at: old.cancelled_at ?? now })
      .where('license_arn', '=', license_arn)
      .returningAll()
      .executeTakeFirstOrThrow()

    const terms = ({ state, tier, expires_at, allowances }: Subscription): string =>
      JSON.stringify([state, tier, expires_at, allowances])
    if (terms(row) === terms(old)) return false
    const source = { services: { ...services, db }, company: { id: company_id }, actor: ACTOR }
    await audit(source, `subscription_${row.state === old.state ? 'changed' : row.state}`, {
      aws_account_id: row.aws_account_id,
      tier: row.tier ?? undefined,
      expires_at: row.expires_at?.toISOString(),
    })
    await followTier(
      services,
      db,
      before,
      before.map((one) => (one === old ? row : one)),
    )
    return true
  })
  services.live.publish(company_id, hasChanged ? ['company', 'incidents'] : ['company'])
}
