import { msg } from '../../../src/core/i18n/message.ts'
import { getCloudAccount } from '../../../src/core/wire/cloud-account.ts'
import { getListing, linkSubscription } from '../../../src/core/wire/marketplace.ts'
import type { Feature } from '../feature.ts'
import { Refusal } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { fulfilmentRoute } from './fulfilment.ts'
import { marketplaceSettings } from './settings.ts'
import { findLicence, link, UNKNOWN_SUBSCRIPTION } from './subscriptions.ts'

const MANAGER_REFUSED = msg(
  'Invalid account. You can not associate a subscription using a customer manager account',
)

export const feature: Feature = {
  settings: marketplaceSettings,
  routes: [
    fulfilmentRoute,

    route(getListing, { access: 'public' }, ({ services }) => ({
      listing_url: services.settings.read(marketplaceSettings).listingUrl,
    })),

    route(linkSubscription, { access: 'self' }, async (call) => {
      const { services, caller, body } = call
      if (caller.role === 'customer_manager') {
        throw new Refusal(403, 'customer_manager', MANAGER_REFUSED)
      }
      const licence = await findLicence(services, body.company.aws_subscription_uuid)
      if (!licence) throw new Refusal(404, 'unknown_subscription', UNKNOWN_SUBSCRIPTION)
      const linked = await services.db
        .transaction()
        .execute((db) => link({ ...call, services: { ...services, db } }, licence))
      if (linked) return
      throw new Refusal(422, 'already_associated', msg('Subscription already associated'))
    }),

    route(getCloudAccount, { access: 'user' }, async ({ services, company }) => {
      const account = await services.db
        .selectFrom('cloud_accounts')
        .select(['uuid', 'aws_account_id', 'linked_at'])
        .where('company_id', '=', company.id)
        .where('linked_at', 'is not', null)
        .orderBy('linked_at', 'desc')
        .limit(1)
        .executeTakeFirst()
      if (!account?.linked_at) return { cloud_account: null }
      const linked_at = account.linked_at.toISOString()
      return { cloud_account: { ...account, linked_at, status: 'linked' } }
    }),
  ],
}
