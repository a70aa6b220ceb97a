import { randomUUID } from 'node:crypto'
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import type { Entitlement } from '../../../demo/marketplace-listing/aws-stand-in/billing.ts'
import { ingest } from '../../../server/src/pipeline/batch/pipeline.ts'
import { tendSubscriptions } from '../../../server/src/pipeline/subscriptions/start.ts'
import { forCompany } from '../../../server/src/tenancy/companies/company-db.ts'
import { withLongLock } from '../../../server/src/tenancy/companies/long-lock.ts'
import { marketplaceSettings } from '../../../server/src/tenancy/marketplace/settings.ts'
import { getBilling } from '../../../src/contract/api/billing.ts'
import { getCloudAccount } from '../../../src/contract/api/cloud-account.ts'
import { linkSubscription } from '../../../src/contract/api/marketplace.ts'
import { DAY, HOUR, MINUTE } from '../../../src/contract/rules/wall-clock.ts'
import {
  DUMMY_AWS_CREDENTIALS,
  startMetering,
  subscribe,
  type Metering,
} from '../../support/aws-metering.ts'
import { createCast } from '../../support/callers.ts'
import { operate } from '../../support/operator.ts'
import { createClock, startServer, type TestServer } from '../../support/server.ts'
import { query } from '../../support/traffic.ts'

const CONTRACT = { SONDE_AWS_CONTRACT: 'basic=insights, pro=defender' }
const USAGE = { SONDE_AWS_USAGE: 'hosts=machines,records=events', SONDE_AWS_USAGE_TIER: 'partner' }

const clock = createClock('2026-03-05T10:20:00Z')
let aws: Metering, server: TestServer

/** The server's own timer may have begun a check first, so this waits for that too. */
async function tend() {
  const { services } = server
  const isWatching = await tendSubscriptions(services, new AbortController().signal)
  for (const { id } of await services.db.selectFrom('companies').select('id').execute()) {
    await withLongLock(services, 'subscriptions', id, undefined, async () => {})
  }
  return isWatching
}

function after(time: number) {
  clock.advance(time)
  return tend()
}

function entitlement(Dimension: string, IntegerValue = 1, lasts = 365 * DAY): Entitlement {
  return { Dimension, Value: { IntegerValue }, ExpirationDate: (+clock.now() + lasts) / 1000 }
}

async function createBuyer() {
  const cast = createCast(server)
  const company = await cast.company()
  const person = await cast.person(company, 'admin')
  const db = () => forCompany(server.services.db, company.id)
  const admin = () => createCast(server).session(person, company)
  const accounts = async () => (await (await admin()).call(getCloudAccount)).cloud_accounts
  const tier = async () => (await (await admin()).call(getBilling)).tier
  return {
    id: String(company.id),
    db,
    accounts,
    standing: async () => [(await accounts())[0]?.state, await tier()],
    audit: async () =>
      (await db().selectFrom('audit_entries').select('action').orderBy('id').execute()).map(
        ({ action }) => action,
      ),
    /** With null, AWS does not know the licence yet. */
    async link(held: Entitlement[] | null = []) {
      const LicenseArn = `arn:aws:license-manager::111122223333:license:l-${randomUUID()}`
      const aws_subscription_uuid = await subscribe(server.url, aws, { LicenseArn })
      if (held) aws.billing.licences.set(LicenseArn, held)
      else aws.billing.licences.delete(LicenseArn)
      await (await admin()).call(linkSubscription, { body: { company: { aws_subscription_uuid } } })
      return LicenseArn
    },
    /** One query from each of these machines, a minute ago. */
    async use(hosts: number[], { kind = 'custom' as 'custom' | 'upload', ago = MINUTE } = {}) {
      const { id } = await db()
        .insertInto('collectors')
        .values({ company_id: company.id, kind, name: randomUUID() })
        .returning('id')
        .executeTakeFirstOrThrow()
      const time = new Date(+clock.now() - ago).toISOString()
      const events = hosts.map((host) =>
        query('www.example.com', time, { client: `10.0.0.${host}` }),
      )
      await ingest(server.services, {
        companyId: company.id,
        collectorId: id,
        batchId: randomUUID(),
        events,
      })
    },
  }
}

function charges(
  records: Iterable<{ LicenseArn: string; Dimension: string; Quantity: number }>,
  ...licences: string[]
) {
  return [...records]
    .filter(({ LicenseArn, Quantity }) => licences.includes(LicenseArn) && Quantity > 0)
    .map(({ Dimension, Quantity }) => `${Quantity} ${Dimension}`)
    .sort()
}

const billed = (...licences: string[]) => charges(aws.billing.billed.values(), ...licences)

/** Each test starts and ends at 20 past an hour. */
beforeAll(async () => {
  const environment = { ...DUMMY_AWS_CREDENTIALS, AWS_MAX_ATTEMPTS: '1' }
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value)
  aws = await startMetering(clock.now)
  const SONDE_AWS_QUEUE_URL = `${aws.settings.SONDE_AWS_ENDPOINT}/444455556666/sonde`
  server = await startServer({ ...aws.settings, SONDE_AWS_QUEUE_URL }, { clock })
})
afterEach(async () => {
  aws.billing.trouble = undefined
  await server.services.db.updateTable('cloud_accounts').set({ check_at: null }).execute()
})
afterAll(() => Promise.all([server?.stop(), aws?.stop()]))

test.each([
  { SONDE_AWS_CONTRACT: 'pro' },
  { SONDE_AWS_CONTRACT: 'pro=trial' },
  { SONDE_AWS_CONTRACT: 'pro=defender,pro=insights' },
  { SONDE_AWS_USAGE: 'hosts=users' },
  { SONDE_AWS_USAGE_TIER: 'free' },
])('%j is refused', (environment) => {
  expect(() => marketplaceSettings(environment)).toThrow(`${Object.keys(environment)} must be`)
})

test('an earlier link keeps its tier and is not metered, until the operator has it followed', async () => {
  const [lapsed, paying] = [await createBuyer(), await createBuyer()]
  await lapsed.link(null)
  const licence = await paying.link([entitlement('basic')])
  clock.advance(2 * DAY)
  await server.restart({ ...CONTRACT, ...USAGE })
  await tend()
  await after(2 * HOUR)
  expect(await lapsed.standing()).toEqual(['ended', 'defender'])
  expect(await paying.standing()).toEqual(['active', 'defender'])
  expect(aws.billing.received).toEqual([])
  expect(await operate(server, 'subscriptions')).toMatch(/active +insights +no/)

  for (const { id } of [lapsed, paying]) await operate(server, 'follow-subscription', id)
  await tend()
  expect(await lapsed.standing()).toEqual(['ended', 'free'])
  expect(await paying.standing()).toEqual(['active', 'insights'])
  await after(HOUR)
  await paying.use([1])
  await after(HOUR)
  expect(billed(licence)).toEqual(['1 hosts', '1 records'])
  await expect(operate(server, 'follow-subscription', paying.id)).rejects.toThrow('no subscription')
})

describe('a contract', () => {
  beforeAll(() => server.restart(CONTRACT))

  test('costs no call while nobody has one, and sets the tier by itself once linked', async () => {
    const buyer = await createBuyer()
    const calls = aws.calls.length
    expect(await tend()).toBe(false)
    expect(aws.calls).toHaveLength(calls)
    await buyer.link([entitlement('support'), entitlement('pro', 0), entitlement('basic')])
    await expect.poll(buyer.standing, { timeout: 10_000 }).toEqual(['active', 'insights'])
  })

  test('follows an upgrade and a cancellation, audits them, and is left alone a week later', async () => {
    const buyer = await createBuyer()
    const licence = await buyer.link([entitlement('basic')])
    await tend()
    aws.billing.licences.set(licence, [entitlement('pro')])
    aws.billing.announce('Updated', licence)
    await tend()
    expect(await buyer.standing()).toEqual(['active', 'defender'])
    await after(HOUR)
    aws.billing.licences.delete(licence)
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['ended', 'free'])
    await after(8 * DAY)
    expect(await tend()).toBe(false)
    expect(await buyer.audit()).toEqual([
      'subscription_linked',
      ...['active', 'changed', 'ended'].flatMap((word) => [`subscription_${word}`, 'tier_changed']),
    ])
  })

  test('outlasts its date in an outage, expires on AWS’s word, and returns if renewed', async () => {
    const buyer = await createBuyer()
    const licence = await buyer.link([entitlement('basic', 1, DAY)])
    await tend()
    aws.billing.trouble = 'outage'
    await after(30 * DAY)
    expect(await buyer.standing()).toEqual(['active', 'insights'])
    aws.billing.trouble = undefined
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['expired', 'free'])
    aws.billing.licences.set(licence, [entitlement('basic')])
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['active', 'insights'])
  })

  test('changes nothing while AWS has yet to confirm it, or names an unknown dimension', async () => {
    const buyer = await createBuyer()
    const licence = await buyer.link(null)
    await tend()
    expect(await buyer.standing()).toEqual(['unconfirmed', 'defender'])
    aws.billing.licences.set(licence, [entitlement('gold')])
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['active', 'defender'])
    expect(server.logged.join()).toContain(`dimensions of ${licence}: gold`)
  })

  test('takes away neither what another pays for nor what the operator gave', async () => {
    const buyer = await createBuyer()
    const [basic, pro] = [
      await buyer.link([entitlement('basic')]),
      await buyer.link([entitlement('pro')]),
    ]
    await tend()
    aws.billing.licences.delete(pro)
    await after(HOUR)
    expect((await buyer.standing())[1]).toBe('insights')
    await operate(server, 'set-tier', buyer.id, 'partner')
    aws.billing.licences.delete(basic)
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['ended', 'partner'])
  })
})

describe('pay as you go', () => {
  beforeAll(() => server.restart(USAGE))

  async function subscribed() {
    const buyer = await createBuyer()
    const licence = await buyer.link()
    await tend()
    await after(HOUR)
    return { ...buyer, licence }
  }

  test('charges each hour’s live machines and events once, also with two subscriptions', async () => {
    const buyer = await createBuyer()
    const licences = [await buyer.link(), await buyer.link()]
    await buyer.use([9])
    await tend()
    expect(await buyer.standing()).toEqual(['active', 'partner'])
    await after(HOUR)
    await buyer.use([1, 2, 2])
    await buyer.use([2])
    await buyer.use([7, 8], { kind: 'upload' })
    clock.advance(HOUR)
    await Promise.all([tend(), tend(), tend()])
    await after(HOUR)
    expect(billed(...licences)).toEqual(['2 hosts', '4 records'])
    expect(charges(aws.billing.received, ...licences)).toEqual(['2 hosts', '4 records'])
  })

  test.each(['lost-reply', 'unprocessed'] as const)(
    'sends the same quantity after %s, late events and a restart',
    async (trouble) => {
      const buyer = await subscribed()
      await buyer.use([1, 2])
      aws.billing.trouble = trouble
      await after(HOUR)
      await buyer.use([3], { ago: HOUR })
      await server.restart(USAGE)
      aws.billing.trouble = undefined
      await after(HOUR)
      const sent = charges(aws.billing.received, buyer.licence)
      expect(sent.length).toBeGreaterThan(2)
      expect([...new Set(sent)]).toEqual(['2 hosts', '2 records'])
      expect(billed(buyer.licence)).toEqual(['2 hosts', '2 records'])
      expect(
        await buyer.db().selectFrom('usage_records').select('outcome').distinct().execute(),
      ).toEqual([{ outcome: 'accepted' }])
    },
  )

  test('keeps the tier through a long outage, and sends what AWS still takes', async () => {
    const buyer = await subscribed()
    await buyer.use([1])
    aws.billing.trouble = 'outage'
    await after(20 * HOUR)
    await buyer.use([1, 2])
    await after(6 * HOUR)
    expect(await buyer.standing()).toEqual(['active', 'partner'])
    aws.billing.trouble = undefined
    await after(HOUR)
    expect(billed(buyer.licence)).toEqual(['2 hosts', '2 records'])
    expect(server.logged.join()).toContain(`did not confirm 1 hosts of ${buyer.licence}`)
  })

  test('ends when AWS refuses a record, and returns when it takes one again', async () => {
    const buyer = await subscribed()
    aws.billing.licences.delete(buyer.licence)
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['ended', 'free'])
    await buyer.use([1])
    aws.billing.licences.set(buyer.licence, [])
    await after(HOUR)
    await after(HOUR)
    expect(await buyer.standing()).toEqual(['active', 'partner'])
    expect(billed(buyer.licence)).toEqual([])
  })

  test('sends the unfinished hour on a cancellation, which an older event does not undo', async () => {
    const buyer = await subscribed()
    await buyer.use([1, 2, 3])
    aws.billing.queue.set('junk', '{')
    aws.billing.announce('Deprovisioned', buyer.licence)
    aws.billing.announce('Updated', buyer.licence, new Date(+clock.now() - MINUTE))
    await tend()
    expect(await buyer.standing()).toEqual(['ended', 'free'])
    expect(billed(buyer.licence)).toEqual(['3 hosts', '3 records'])
    expect(aws.billing.queue.size).toBe(0)
    const sent = aws.billing.received.length
    await after(2 * HOUR)
    expect(aws.billing.received).toHaveLength(sent)
    expect(await buyer.standing()).toEqual(['ended', 'free'])
  })
})

test('a mixed listing charges what exceeds the contract, and a wrong dimension holds up no other', async () => {
  await server.restart({ ...CONTRACT, SONDE_AWS_USAGE: 'mistyped=events,hosts=machines' })
  const buyer = await createBuyer()
  const licence = await buyer.link([entitlement('basic'), entitlement('hosts', 2)])
  await tend()
  await after(HOUR)
  await buyer.use([1, 2, 3, 4, 5])
  await after(HOUR)
  expect(billed(licence)).toEqual(['3 hosts'])
  expect(await buyer.standing()).toEqual(['active', 'insights'])
  expect(server.logged.join()).toContain('mistyped: InvalidUsageDimensionException')
})
