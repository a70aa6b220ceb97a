import { afterAll, beforeAll, expect, test } from 'vitest'
import { setTier } from '../../../server/src/app/operator/set-tier.ts'
import { listIncidents } from '../../../src/contract/api/incidents.ts'
import { addAllowed, removeAllowed } from '../../../src/contract/api/intel.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

/** Two names share a listed address. One machine visits the bad one, and two the shop. */
async function sharedHost() {
  const office = await createOffice(server)
  await office.upload('indicators', '45.9.148.7\n')
  const visit = (name, client) => query(name, undefined, { client, answers: ['45.9.148.7'] })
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
