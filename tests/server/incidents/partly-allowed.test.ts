import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { setTier } from '../../../server/src/app/operator/set-tier.ts'
import { withdrawAllowedJob } from '../../../server/src/pipeline/past/withdraw-allowed.ts'
import { removeEvents } from '../../../server/src/traffic/events/upkeep/remove.ts'
import { listIncidents, setIncidentStates } from '../../../src/contract/api/incidents.ts'
import { addAllowed, removeAllowed } from '../../../src/contract/api/intel.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const visit = (name, client) => query(name, undefined, { client, answers: ['45.9.148.7'] })

/** Two names share a listed address. One machine visits the bad one, and two the shop. */
async function sharedHost() {
  const office = await createOffice(server)
  const list = await office.upload('indicators', '45.9.148.7\n')
  await office.send([
    visit('bad.example', '10.0.0.1'),
    visit('shop.example', '10.0.0.2'),
    visit('www.shop.example', '10.0.0.3'),
  ])
  const jobs = server.services.db
    .selectFrom('jobs')
    .select('kind')
    .where('kind', 'in', ['withdraw-allowed', 'match-past'])
  return {
    ...office,
    list,
    async decide(state) {
      const [{ id }] = (await office.call(listIncidents, { body: {} }))[1]
      await office.call(setIncidentStates, { body: { ids: [id], state, reason: 'Checked' } })
    },
    allow: async (value) => (await office.call(addAllowed, { body: { entry: { value } } })).entry,
    disallow: ({ id }) => office.call(removeAllowed, { params: { entryUuid: id } }),
    async settled() {
      await expect.poll(() => jobs.execute(), { timeout: 30_000 }).toEqual([])
      const [{ state, contacts, endpoints }] = (await office.call(listIncidents, { body: {} }))[1]
      const machines = endpoints?.map(({ client }) => client).sort()
      return { state, contacts, machines, counted: (await office.totals()).TotalThreats }
    },
  }
}

const ALL = {
  state: 'open',
  contacts: 3,
  machines: ['10.0.0.1', '10.0.0.2', '10.0.0.3'],
  counted: 3,
}
const ONE = { state: 'open', contacts: 1, machines: ['10.0.0.1'], counted: 1 }

test('machines that contacted only an allowed destination leave the incident, until it is removed', async () => {
  const office = await sharedHost()
  expect(await office.settled()).toEqual(ALL)
  const shop = await office.allow('shop.example')
  expect(await office.settled()).toEqual(ONE)
  await office.disallow(shop)
  expect(await office.settled()).toEqual(ALL)
})

test('an incident that comes back holds only what is no longer allowed', async () => {
  const office = await sharedHost()
  const address = await office.allow('45.9.148.7')
  await office.allow('shop.example')
  expect(await office.settled()).toMatchObject({ state: 'closed', contacts: 3, counted: 0 })
  await office.disallow(address)
  expect(await office.settled()).toEqual(ONE)
})

test('an entry that is removed at once loses nothing', async () => {
  const office = await sharedHost()
  await office.disallow(await office.allow('shop.example'))
  expect(await office.settled()).toEqual(ALL)
})

test('a tier that could not find the contacts again keeps them, until an upgrade', async () => {
  const office = await sharedHost()
  const company = server.services.db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', office.companyId)
  const changeTier = async (tier) =>
    setTier(server.services, await company.executeTakeFirst(), tier)
  await changeTier('free')
  await office.allow('shop.example')
  expect(await office.settled()).toMatchObject({ contacts: 3, counted: 3 })
  await changeTier('insights')
  expect(await office.settled()).toEqual(ONE)
})

test('an incident that a new destination reopens does not blame the allowed ones', async () => {
  const office = await sharedHost()
  await office.allow('shop.example')
  await office.allow('bad.example')
  expect(await office.settled()).toMatchObject({ state: 'closed', counted: 0 })
  await office.send([visit('worse.example', '10.0.0.1')])
  expect(await office.settled()).toEqual(ONE)
})

test.each(['open', 'muted', 'closed'])(
  'an incident that was %s is so again, when the first of two entries goes',
  async (state) => {
    const office = await sharedHost()
    await office.decide(state)
    const shop = await office.allow('shop.example')
    expect(await office.settled()).toMatchObject({ state, contacts: 1 })
    await office.allow('bad.example')
    expect(await office.settled()).toMatchObject({ state: 'closed', counted: 0 })
    await office.disallow(shop)
    expect(await office.settled()).toMatchObject({ state, machines: ['10.0.0.2', '10.0.0.3'] })
  },
)

test('a wholly covered incident that a person reopened is not emptied', async () => {
  const office = await sharedHost()
  await office.allow('45.9.148.7')
  await office.allow('shop.example')
  await office.allow('bad.example')
  await office.settled()
  await office.decide('open')
  await office.allow('unrelated.example')
  expect(await office.settled()).toEqual(ALL)
})

test.each(['events', 'indicator'])('contacts stay if their %s are gone', async (gone) => {
  const office = await sharedHost()
  await office.settled()
  const { services } = server
  const { companyId, collectorId, list } = office
  if (gone === 'events') await removeEvents(services, { companyId, collectorId }, {})
  else {
    // As when a feed drops an entry.
    await sql`
      with dropped as (delete from indicators where source_id = ${list.id})
      update indicator_sources set version = gen_random_uuid() where id = ${list.id}
    `.execute(services.db)
  }
  const shop = await office.allow('shop.example')
  await office.settled()
  await office.disallow(shop)
  expect(await office.settled()).toMatchObject({ contacts: 3, machines: ALL.machines })
})

test('the job ends if the entry is removed while it runs', async () => {
  const office = await sharedHost()
  await office.settled()
  const { services } = server
  const { companyId } = office
  await sql`
    insert into allowed_entries (company_id, kind, value, note, created_by, created_at)
    values (${companyId}, 'domain', 'shop.example', '', 'Test', now())
  `.execute(services.db)
  const remove = sql`delete from allowed_entries where company_id = ${companyId}`
  let removal: Promise<unknown> | undefined
  const racing = {
    ...services,
    // The job first uses it for the tier, once it has read the entries.
    get db() {
      removal ??= remove.execute(services.bulkDb)
      return services.db
    },
  }
  const context = { services: racing, signal: AbortSignal.timeout(10_000) }
  await withdrawAllowedJob.run({ companyId }, context as never)
  await removal
  expect(await office.settled()).toEqual(ALL)
})
