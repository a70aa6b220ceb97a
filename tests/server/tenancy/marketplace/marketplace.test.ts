import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { getCloudAccount } from '../../../../src/contract/api/cloud-account.ts'
import { confirmAddress } from '../../../../src/contract/api/confirmation.ts'
import { getListing, linkSubscription } from '../../../../src/contract/api/marketplace.ts'
import { signIn } from '../../../../src/contract/api/sign-in.ts'
import { signUp, type Registration } from '../../../../src/contract/api/sign-up.ts'
import { registration } from '../../../support/api.ts'
import { BUYER_ACCOUNT, DUMMY_AWS_CREDENTIALS, postToken } from '../../../support/aws-metering.ts'
import { startMetering, subscribe, type Metering } from '../../../support/aws-metering.ts'
import { createCast } from '../../../support/callers.ts'
import { createClock, startServer, type TestServer } from '../../../support/server.ts'
import { startSmtp, type Smtp } from '../../../support/smtp.ts'

const TAKEN = 'Your account was not created because the subscription is already associated'
const clock = createClock()
let aws: Metering, server: TestServer, smtp: Smtp

const buy = (fields?: object) => subscribe(server.url, aws, fields)
const bodyOf = (aws_subscription_uuid: string) => ({ body: { company: { aws_subscription_uuid } } })

async function member(role: 'admin' | 'customer_manager' = 'admin') {
  const cast = createCast(server)
  const company = await cast.company()
  return cast.session(await cast.person(company, role), company)
}

function holders(licence: string) {
  const rows = server.services.db.selectFrom('cloud_accounts').select('company_id')
  return rows.where('license_arn', '=', licence).where('linked_at', 'is not', null).execute()
}

beforeAll(async () => {
  for (const [name, value] of Object.entries(DUMMY_AWS_CREDENTIALS)) vi.stubEnv(name, value)
  aws = await startMetering()
  smtp = await startSmtp()
  server = await startServer({ SONDE_AWS_ENDPOINT: aws.settings.SONDE_AWS_ENDPOINT }, { clock })
})
afterAll(() => Promise.all([server?.stop(), aws?.stop(), smtp?.stop()]))

test('without a product code there is no fulfilment URL', async () => {
  await expect(postToken(server.url, aws.buy())).rejects.toThrow(/^404/)
  expect(await server.call(getListing)).toEqual({ listing_url: null })
})

describe('the fulfilment URL', () => {
  beforeAll(() => server.restart(aws.settings))

  test('resolves the token with a signed call and redirects to /account/aws-login', async () => {
    const token = aws.buy()
    const { origin, pathname, searchParams } = await postToken(server.url, token)
    expect(origin + pathname).toBe(`${server.url}/account/aws-login`)
    expect(searchParams.get('aws_status')).toBe('successful')
    expect(aws.calls.at(-1)).toEqual({
      token,
      target: 'AWSMPMeteringService.ResolveCustomer',
      authorization: expect.stringMatching(/Credential=TESTKEY\/\d+\/us-east-1\/aws-marketplace/),
    })
    const stored = await server.services.db.selectFrom('one_time_tokens').selectAll().execute()
    expect(stored).toHaveLength(1)
    expect(JSON.stringify(stored)).not.toContain(searchParams.get('aws_subscription'))
  })

  test.each([
    ['InvalidTokenException', 1],
    ['ExpiredTokenException', 1],
    ['DisabledApiException', 1],
    ['ThrottlingException', 3],
    ['InternalServiceErrorException', 3],
  ] as const)('reports %s as an error after %i attempts', async (fault, attempts) => {
    const token = aws.buy({}, [fault, fault, fault])
    expect((await postToken(server.url, token)).search).toBe('?aws_status=error')
    expect(aws.calls.filter((call) => call.token === token)).toHaveLength(attempts)
    expect(server.logged.at(-1)).toContain(fault)
    expect(server.logged.join()).not.toContain(token)
  })

  test('gets past brief throttling and an internal error', async () => {
    const token = aws.buy({}, ['ThrottlingException', 'InternalServiceErrorException'])
    expect((await postToken(server.url, token)).search).toContain('aws_status=successful')
  })

  test.each([
    ['another product', { ProductCode: 'other' }, 'SONDE_AWS_PRODUCT_CODE'],
    ['a reply with no licence', { LicenseArn: undefined }, 'LicenseArn'],
  ])('refuses %s and logs why', async (_, fields, cause) => {
    expect((await postToken(server.url, aws.buy(fields))).search).toBe('?aws_status=error')
    expect(server.logged.at(-1)).toContain(cause)
  })

  test.each([undefined, ''])('does not call AWS for the token %j', async (token) => {
    const before = aws.calls.length
    expect((await postToken(server.url, token)).search).toBe('?aws_status=error')
    expect(aws.calls).toHaveLength(before)
  })

  test('calls AWS at most 60 times in 10 minutes for one address', async () => {
    clock.advance(10 * 60_000)
    const before = aws.calls.length
    for (let post = 0; post < 61; post++) await postToken(server.url, 'unknown')
    expect(aws.calls).toHaveLength(before + 60)
    clock.advance(10 * 60_000)
    expect(await buy()).toBeTruthy()
  })
})

describe('linking', () => {
  test('gives the company a cloud account and an audit entry', async () => {
    const admin = await member()
    expect(await admin.call(getCloudAccount)).toEqual({ cloud_account: null, cloud_accounts: [] })
    await admin.call(linkSubscription, bodyOf(await buy()))
    const { cloud_account } = await admin.call(getCloudAccount)
    expect(cloud_account).toMatchObject({ status: 'linked', aws_account_id: BUYER_ACCOUNT })
    const entries = server.services.db.selectFrom('audit_entries').select('action')
    expect(await entries.where('company_id', '=', admin.company.id).execute()).toEqual([
      { action: 'subscription_linked' },
    ])
  })

  test('answers 422 "Subscription already associated" however the licence comes again', async () => {
    const licence = { LicenseArn: 'arn:again' }
    await (await member()).call(linkSubscription, bodyOf(await buy(licence)))
    const second = (await member()).call(linkSubscription, bodyOf(await buy(licence)))
    const failure = { error: 'Subscription already associated' }
    await expect(second).rejects.toMatchObject({ status: 422, failure })
  })

  test.each(['two companies', 'one company'])(
    'two simultaneous links by %s give one success and one 422',
    async (who) => {
      const first = await member()
      const pair = [first, who === 'one company' ? first : await member()]
      for (let round = 0; round < 8; round++) {
        const LicenseArn = `arn:${who}:${round}`
        const input = bodyOf(await buy({ LicenseArn }))
        const replies = await Promise.all(pair.map((one) => one.request(linkSubscription, input)))
        expect(replies.map(({ status }) => status).sort()).toEqual([204, 422])
        expect(await holders(LicenseArn)).toHaveLength(1)
      }
    },
  )

  test('refuses a customer manager, and leaves the subscription free', async () => {
    const input = bodyOf(await buy())
    const refused = (await member('customer_manager')).call(linkSubscription, input)
    await expect(refused).rejects.toMatchObject({ status: 403, code: 'customer_manager' })
    expect((await (await member()).request(linkSubscription, input)).status).toBe(204)
  })

  test('answers 404 for a subscription that is unknown or a day old', async () => {
    const old = await buy()
    clock.advance(24 * 60 * 60_000)
    const admin = await member()
    for (const value of [old, 'unknown', '']) {
      expect((await admin.request(linkSubscription, bodyOf(value))).status).toBe(404)
    }
  })
})

describe('a sign-in that names a subscription', () => {
  function enter({ email, password }: Registration, aws_subscription_uuid: string) {
    return server.call(signIn, { body: { user: { email, password, aws_subscription_uuid } } })
  }

  async function registered() {
    const body = registration()
    return { ...body, id: (await server.call(signUp, { body })).id }
  }

  test('links it once the password is right, and signs in even if it cannot', async () => {
    const account = await registered()
    const licence = `licence-of-${account.id}`
    const subscription = await buy({ LicenseArn: licence })
    const guess = enter({ ...account, password: 'wrong-horse-9' }, subscription)
    await expect(guess).rejects.toMatchObject({ status: 401 })
    expect(await holders(licence)).toEqual([])

    const { company, aws_link_status } = await enter(account, subscription)
    expect(aws_link_status).toBe(204)
    expect(await holders(licence)).toEqual([{ company_id: company!.id }])
    const token = expect.any(String)
    expect(await enter(account, subscription)).toMatchObject({ token, aws_link_status: 422 })
    expect(await enter(account, 'unknown')).toMatchObject({ token, aws_link_status: 404 })
  })

  test('turns a customer manager away', async () => {
    const account = await registered()
    const licence = `licence-of-${account.id}`
    const subscription = await buy({ LicenseArn: licence })
    const users = server.services.db.updateTable('users').where('id', '=', account.id)
    await users.set({ role: 'customer_manager' }).execute()
    await expect(enter(account, subscription)).rejects.toMatchObject({ status: 403 })
    expect(await holders(licence)).toEqual([])
  })
})

describe('sign-up', () => {
  test('links the subscription', async () => {
    const account = await server.signUp({ aws_subscription_uuid: await buy() })
    expect((await account.call(getCloudAccount)).cloud_account?.status).toBe('linked')
  })

  test('creates no account when the subscription is already associated or unknown', async () => {
    const taken = await buy()
    await (await member()).call(linkSubscription, bodyOf(taken))
    const body = registration()
    const attempt = (aws_subscription_uuid?: string) =>
      server.call(signUp, { body: { ...body, aws_subscription_uuid } })
    const failure = { errors: { base: [TAKEN] } }
    await expect(attempt(taken)).rejects.toMatchObject({ status: 422, failure })
    await expect(attempt('unknown')).rejects.toThrow('AWS Subscription Failed')
    expect((await attempt()).email).toBe(body.email)
  })
})

describe('with mail confirmation and a landing page', () => {
  const SONDE_AWS_LANDING_URL = 'https://www.example.com/aws?campaign=1#card'
  beforeAll(() => server.restart({ ...aws.settings, ...smtp.settings, SONDE_AWS_LANDING_URL }))

  async function register(LicenseArn: string) {
    const body = registration({ aws_subscription_uuid: await buy({ LicenseArn }) })
    const { company } = await server.call(signUp, { body })
    const { link } = await smtp.next(body.email)
    const confirmation_token = link.searchParams.get('confirmation_token')!
    return { company, confirm: () => server.call(confirmAddress, { body: { confirmation_token } }) }
  }

  test('the buyer lands on the operator’s page, with its own query kept', async () => {
    const { href } = await postToken(server.url, 'unknown')
    expect(href).toBe('https://www.example.com/aws?campaign=1&aws_status=error#card')
  })

  test('the link waits on the server until the address is confirmed', async () => {
    const { company, confirm } = await register('arn:waits')
    expect(await holders('arn:waits')).toEqual([])
    await confirm()
    expect(await holders('arn:waits')).toEqual([{ company_id: company.id }])
    await expect(register('arn:waits')).rejects.toThrow(TAKEN)
  })

  test('a waiting link blocks nobody, and the loser is still confirmed', async () => {
    const [slow, quick] = [await register('arn:contested'), await register('arn:contested')]
    await quick.confirm()
    await slow.confirm()
    expect(await holders('arn:contested')).toEqual([{ company_id: quick.company.id }])
  })
})
