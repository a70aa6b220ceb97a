import { fulfilPurchase } from '../../../../src/contract/api/marketplace.ts'
import type { Call } from '../../platform/http/call.ts'
import { notFound } from '../../platform/http/refusal.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import { route } from '../access/route.ts'
import { checkSoon } from './check-soon.ts'
import { metering } from './metering.ts'
import { marketplaceSettings } from './settings.ts'
import { issueSubscription } from './subscriptions.ts'

/** Each post is a call to AWS, whose quota all buyers share. */
const PURCHASES: Rule = { name: 'purchase', minutes: 10, perAccount: 60, perAddress: 60 }

async function resolve(call: Call, token: string | undefined): Promise<string | undefined> {
  const { services } = call
  if (!token) return undefined
  try {
    await limit(call, PURCHASES)
    const resolveToken = await services.use(metering)
    const licence = await resolveToken(token)
    await checkSoon(services, licence.license_arn)
    return await issueSubscription(services, licence)
  } catch (error) {
    services.log.warn(`A marketplace purchase could not be resolved: ${String(error)}`)
    return undefined
  }
}

/** A person's browser makes this call, so a failure too ends on a page that explains it. */
export const fulfilmentRoute = route(
  fulfilPurchase,
  { access: 'public', form: true, anyOrigin: true, status: 303 },
  async (call) => {
    const { settings } = call.services
    const { productCode, landingUrl } = settings.read(marketplaceSettings)
    if (!productCode) throw notFound()

    const subscription = await resolve(call, call.body?.['x-amzn-marketplace-token'])
    const landing = new URL(landingUrl ?? `${settings.publicUrl}/account/aws-login`)
    landing.searchParams.set('aws_status', subscription ? 'successful' : 'error')
    if (subscription) landing.searchParams.set('aws_subscription', subscription)
    call.reply.header('location', landing.href)
  },
)
