import { randomUUID } from 'node:crypto'
import { askAssistant } from '../../../src/contract/api/assistant.ts'
import { pullBlockList, rotateBlockList } from '../../../src/contract/api/autopilot.ts'
import { addCustomer, requestSupervision } from '../../../src/contract/api/customers.ts'
import { API_PREFIX } from '../../../src/contract/api/endpoint.ts'
import { createInvitation } from '../../../src/contract/api/invitations.ts'
import { fulfilPurchase } from '../../../src/contract/api/marketplace.ts'
import { createMspToken } from '../../../src/contract/api/partner.ts'
import { requestPasswordReset } from '../../../src/contract/api/recovery.ts'
import { beginEnrolment, confirmEnrolment } from '../../../src/contract/api/second-factor.ts'
import { signIn } from '../../../src/contract/api/sign-in.ts'
import { signUp } from '../../../src/contract/api/sign-up.ts'
import { addSsoDomain, verifySsoDomain } from '../../../src/contract/api/sso-settings.ts'
import { startSso } from '../../../src/contract/api/sso-sign-in.ts'
import { signInWithToken } from '../../../src/contract/api/token-entry.ts'
import { createWebhook, testWebhook } from '../../../src/contract/api/webhooks.ts'
import { createCaller, registration, type Account } from '../../support/api.ts'
import type { Metering } from '../../support/aws-metering.ts'
import type { Partner } from '../../support/partner.ts'
import type { Product } from '../../support/product.ts'
import { postForm, requireSingleSignOn } from '../../support/single-sign-on.ts'
import { startPeer } from '../support/peers.ts'

interface Cast {
  product: Product
  admin: Account
  partner: Partner
  aws: Metering
}

/** Makes one attempt with these headers, and says whether it was turned away for its rate. */
type Attempt = (headers: Record<string, string>) => Promise<boolean>

interface Rate {
  name: string
  minutes: number
  perAccount?: number
  perAddress: number
  prepare(cast: Cast): Attempt | Promise<Attempt>
}

/** An attempt that is one call. `input` makes the rest of it anew each time. */
function calling({ request }: Pick<Account, 'request'>, endpoint, input: () => object): Attempt {
  return async (headers) => {
    const reply = await request(endpoint, { ...input(), headers })
    const isNamed = (await reply.text()).includes('too_many_attempts')
    return reply.status === 429 && isNamed && Number(reply.headers.get('retry-after')) > 0
  }
}

const visitor = ({ product }: Cast) => createCaller(product.url)
const newEmail = () => `${randomUUID()}@example.test`

function rate(
  name: string,
  [minutes, perAccount, perAddress]: [number, number | undefined, number],
  prepare: Rate['prepare'],
): Rate {
  return { name, minutes, perAccount, perAddress, prepare }
}

export const RATES: Rate[] = [
  rate('wrong passwords', [15, 20, 100], (cast) => {
    const user = { email: cast.admin.email, password: 'wrong-horse-9' }
    return calling(visitor(cast), signIn, () => ({ body: { user } }))
  }),
  rate('wrong codes', [15, 10, 100], async ({ admin }) => {
    await admin.call(beginEnrolment, { body: { password: admin.password } })
    return calling(admin, confirmEnrolment, () => ({ body: { otp_attempt: 'wrong' } }))
  }),
  rate('wrong one-time tokens', [15, undefined, 200], (cast) =>
    calling(visitor(cast), signInWithToken, () => ({ body: { auth_token: 'wrong' } })),
  ),
  rate('wrong collector keys', [15, undefined, 200], (cast) => {
    const params = { secret: 'wrong', file: 'domains.txt' }
    return calling(visitor(cast), pullBlockList, () => ({ params }))
  }),
  rate('recoveries', [60, 10, 100], (cast) => {
    const user = { email: cast.admin.email }
    return calling(visitor(cast), requestPasswordReset, () => ({ body: { user } }))
  }),
  rate('sign-ups', [60, undefined, 2000], (cast) =>
    calling(visitor(cast), signUp, () => ({ body: registration() })),
  ),
  rate('invitations', [60, 200, 1000], ({ admin }) =>
    calling(admin, createInvitation, () => ({
      body: { invitation: { email: newEmail(), role: 'user' } },
    })),
  ),
  rate('single sign-ons', [15, undefined, 1000], async ({ product }) => {
    const { email } = await requireSingleSignOn(product, 'http://127.0.0.1:9/')
    return async (headers) => {
      const next = await postForm(product.url + API_PREFIX + startSso.path, { email }, headers)
      return next.searchParams.get('so') === '429'
    }
  }),
  rate('domain look-ups', [15, 200, 1000], async ({ admin }) => {
    const body = { domain: 'unproven.example.com' }
    await admin.call(addSsoDomain, { body })
    return calling(admin, verifySsoDomain, () => ({ body }))
  }),
  rate('purchases', [10, undefined, 60], ({ product, aws }) => async (headers) => {
    const form = { 'x-amzn-marketplace-token': aws.buy() }
    const next = await postForm(product.url + API_PREFIX + fulfilPurchase.path, form, headers)
    return next.searchParams.get('aws_status') === 'error'
  }),
  rate('webhook tests', [15, 60, 200], async ({ admin }) => {
    const { url } = await startPeer((_, reply) => reply.end())
    const { id } = await admin.call(createWebhook, { body: { webhook: { name: 'SIEM', url } } })
    return calling(admin, testWebhook, () => ({ params: { id } }))
  }),
  rate('block list pulls', [15, 600, 3000], async (cast) => {
    const [secret, file] = (await cast.admin.call(rotateBlockList)).domains_url.split('/').slice(-2)
    return calling(visitor(cast), pullBlockList, () => ({ params: { secret, file } }))
  }),
  rate('questions', [60, 120, 1200], ({ admin }) => {
    const body = { from: '2025-01-01T00:00Z', to: '2025-01-02T00:00Z', question: 'So?' }
    return calling(admin, askAssistant, () => ({ body }))
  }),
  rate('a provider’s new companies', [60, 2000, 20_000], ({ partner }) =>
    calling(partner.manager, addCustomer, () => ({ body: { customer: { name: randomUUID() } } })),
  ),
  rate('requests for access', [60, 200, 2000], ({ partner }) =>
    calling(partner.manager, requestSupervision, () => ({ body: { email: newEmail() } })),
  ),
  rate('a provider’s tokens', [1, 3000, 30_000], async ({ partner }) => {
    const params = { customer: (await partner.addCompany()).uuid }
    const body = { technician: 'Test Technician' }
    return calling(partner.api, createMspToken, () => ({ params, body }))
  }),
]
