import type { Services } from '../../platform/services/services.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { SUBSCRIPTIONS_CHANNEL } from '../../tenancy/marketplace/check-soon.ts'
import { storedTier } from '../tiers/change-tier.ts'

/** Lets the subscriptions that were only linked set the tier and be metered. Returns how many. */
export async function followSubscriptions(services: Services, companyId: number): Promise<number> {
  const count = await withCompanyLock(services.db, companyId, async (db) => {
    // The present tier counts as theirs, so that it goes if AWS says that they have ended.
    const tier = await storedTier(db)
    const rows = await db
      .updateTable('cloud_accounts')
      .set({ followed: true, tier, check_at: services.clock.now() })
      .where('linked_at', 'is not', null)
      .where('followed', '=', false)
      .returning('aws_account_id')
      .execute()
    const source = { services: { ...services, db }, company: { id: companyId }, actor: 'operator' }
    for (const row of rows) await audit(source, 'subscription_followed', row)
    return rows.length
  })
  services.bus.publish(SUBSCRIPTIONS_CHANNEL, '')
  return count
}
