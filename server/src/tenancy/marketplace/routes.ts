import { getCloudAccount } from '../../../../src/contract/api/cloud-account.ts'
import { getListing, linkSubscription } from '../../../../src/contract/api/marketplace.ts'
import { route, type Route } from '../access/route.ts'
import { associate } from './associate.ts'
import { fulfilmentRoute } from './fulfilment-routes.ts'
import { marketplaceSettings } from './settings.ts'

export const marketplaceRoutes: Route[] = [
  fulfilmentRoute,

  route(getListing, { access: 'public' }, ({ services }) => ({
    listing_url: services.settings.read(marketplaceSettings).listingUrl,
  })),

  route(linkSubscription, { access: 'self' }, (call) => {
    const { caller, company, body } = call
    // A technician at a customer is refused as a manager is.
    const role = company.id === caller.home.id ? caller.role : 'customer_manager'
    return associate(call, role, body.company.aws_subscription_uuid)
  }),

  route(getCloudAccount, { access: 'user' }, async ({ db }) => {
    const rows = await db
      .selectFrom('cloud_accounts')
      .selectAll()
      .where('linked_at', 'is not', null)
      .$narrowType<{ linked_at: Date }>()
      .orderBy('linked_at', 'desc')
      .execute()
    const accounts = rows.map((row) => ({
      uuid: row.uuid,
      aws_account_id: row.aws_account_id,
      linked_at: row.linked_at.toISOString(),
      status: 'linked',
      state: row.state,
      tier: row.state === 'active' ? row.tier : null,
      expires_at: row.expires_at?.toISOString() ?? null,
      ended_at: row.ended_at?.toISOString() ?? null,
      checked_at: row.checked_at?.toISOString() ?? null,
    }))
    return { cloud_account: accounts[0] ?? null, cloud_accounts: accounts }
  }),
]
