import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'

/** A message here says that a subscription is due for a check, or is about to be committed. */
export const SUBSCRIPTIONS_CHANNEL = 'subscriptions'

/** Has AWS asked about a licence, if it is linked. */
export async function checkSoon({ db, clock, bus }: Services, licenseArn: string): Promise<void> {
  const linked = await acrossCompanies(db)
    .updateTable('cloud_accounts')
    .set({ check_at: clock.now() })
    .where('license_arn', '=', licenseArn)
    .where('linked_at', 'is not', null)
    .returning('uuid')
    .executeTakeFirst()
  if (linked) bus.publish(SUBSCRIPTIONS_CHANNEL, '')
}
