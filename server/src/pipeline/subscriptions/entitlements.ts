import type * as Sdk from '@aws-sdk/client-marketplace-entitlement-service'
import type { Services } from '../../platform/services/services.ts'
import { marketplaceSettings } from '../../tenancy/marketplace/settings.ts'
import type { Subscription } from '../../tenancy/marketplace/tables.ts'
import { inTime } from './deadline.ts'
import { highest, type Standing } from './standing.ts'

type ListEntitlements = (licenseArn: string, stopping: AbortSignal) => Promise<Sdk.Entitlement[]>

async function entitlementApi({ settings, onStop }: Services): Promise<ListEntitlements> {
  const { productCode, region, endpoint, entitlementEndpoint } = settings.read(marketplaceSettings)
  const sdk = await import('@aws-sdk/client-marketplace-entitlement-service')
  const client = new sdk.MarketplaceEntitlementServiceClient({
    region,
    endpoint: entitlementEndpoint ?? endpoint ?? undefined,
  })
  onStop(() => client.destroy())

  return (licenseArn, stopping) =>
    inTime(stopping, async (options) => {
      const input = { ProductCode: productCode, Filter: { LICENSE_ARN: [licenseArn] } }
      const found: Sdk.Entitlement[] = []
      for await (const page of sdk.paginateGetEntitlements({ client }, input, options)) {
        // A proxy's empty 200 must not pass for "no entitlements".
        if (!page.Entitlements && !page.NextToken && !page.$metadata.requestId) {
          throw new Error('the reply to GetEntitlements is not from AWS')
        }
        found.push(...(page.Entitlements ?? []))
      }
      return found
    })
}

function amountOf({ Value }: Sdk.Entitlement): number | undefined {
  return Value?.IntegerValue ?? Value?.DoubleValue
}

/** What AWS says of a contract now. Rejects if it does not say. */
export async function askContract(
  services: Services,
  { license_arn, tier: known }: Subscription,
  stopping: AbortSignal,
): Promise<Standing> {
  const { contract, usage } = services.settings.read(marketplaceSettings)
  const list = await services.use(entitlementApi)
  const held = (await list(license_arn, stopping)).filter(
    (one) => amountOf(one) !== 0 && one.Value?.BooleanValue !== false,
  )
  const now = services.clock.now()
  const current = held.filter(({ ExpirationDate }) => !ExpirationDate || ExpirationDate > now)
  if (current.length === 0) return { state: held.length > 0 ? 'expired' : 'ended' }

  const tierOf = ({ Dimension = '' }: Sdk.Entitlement): Subscription['tier'] =>
    contract.get(Dimension) ?? null
  const tier = highest(current.map(tierOf))
  if (!tier) {
    const names = current.map(({ Dimension }) => Dimension).join(', ')
    services.log.warn(`SONDE_AWS_CONTRACT names none of the dimensions of ${license_arn}: ${names}`)
  }
  const allowances = new Map<string, number>()
  for (const one of current) {
    const { Dimension = '' } = one
    if (!usage.has(Dimension)) continue
    allowances.set(Dimension, (allowances.get(Dimension) ?? 0) + Math.floor(amountOf(one) ?? 0))
  }
  const end = Math.max(
    ...current
      .filter((one) => tierOf(one) === tier)
      .map((one) => one.ExpirationDate?.getTime() ?? Infinity),
  )
  return {
    state: 'active',
    tier: tier ?? known,
    allowances: Object.fromEntries(allowances),
    expires_at: Number.isFinite(end) ? new Date(end) : null,
  }
}
