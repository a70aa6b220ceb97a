import { connect } from 'node:net'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { compactBatches } from '../../../../server/src/traffic/events/upkeep/compact.ts'
import { createAppliance, getActivation } from '../../../../src/contract/api/appliances.ts'
import { searchEvents } from '../../../../src/contract/api/search.ts'
import { startAppliance } from '../../../support/appliance.ts'
import { judgeStored } from '../../../support/judge-stored.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { createOffice, query, YEAR_2025 } from '../../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const start = query('203.0.113.9', '2025-03-05T10:00:00Z', {
  source: 'firewall-log',
  destinationPort: 4444,
  protocol: 'tcp',
})
const ends = (port: number) => `outside:203.0.113.9/4444 to inside:10.0.0.5/${port}`
const built = (port: number) =>
  `Mar 05 2025 10:00:00: %ASA-6-302013: Built outbound TCP connection ${port} for ${ends(port)}\n`
const tornDown = (port: number) =>
  `Mar 05 2025 16:00:00: %ASA-6-302014: Teardown TCP connection ${port} for ${ends(port)} duration 6:00:00 bytes 90000 TCP FINs\n`

async function open() {
  const office = await createOffice(server)
  const found = async (terms = {}) =>
    (await office.call(searchEvents, { query: { ...YEAR_2025, ...terms } })).events
  return { ...office, found }
}

test('each of the connections that began together gets one end, and none counts again', async () => {
  const office = await open()
  await office.send([start, start, { ...start, duration: 1 }, { ...start, destinationPort: 80 }])
  const before = await office.totals()
  const late = [30, 60].map((duration) => ({
    ...start,
    status: duration,
    duration,
    bytesSent: duration * 10,
  }))
  const stranger = { ...start, client: '10.0.0.2', duration: 5 }
  expect(
    await office.send([], { ends: [{ ...late[0], duration: 20 }, ...late, stranger] }),
  ).toMatchObject({ events: 0 })

  const figures = async () =>
    (await office.found()).map(({ duration, bytes_sent }) => `${duration} ${bytes_sent}`).sort()
  const expected = ['1 undefined', '30 300', '60 600', 'undefined undefined']
  expect(await figures()).toEqual(expected)
  await compactBatches(server.services, { all: true })
  expect(await figures()).toEqual(expected)
  expect(await office.totals()).toEqual(before)
})

test('a late answer joins its query, and is matched unless the name was', async () => {
  const office = await open()
  await office.upload('indicators', '203.0.113.66\nlisted.example\n')
  const asked = ['plain.example', 'listed.example'].map((name) => query(name))
  expect(await office.send(asked)).toMatchObject({ matches: 1 })
  const ends = asked.map((one) => ({ ...one, responseCode: 'NOERROR', answers: ['203.0.113.66'] }))
  expect(await office.send([], { ends })).toMatchObject({ events: 0, matches: 1 })
  expect((await office.found()).map(({ answers }) => answers)).toEqual([
    ['203.0.113.66'],
    ['203.0.113.66'],
  ])
})

test('like ends each find a connection, in their own collector only', async () => {
  const office = await open()
  await office.send([start], { collectorId: await office.addCollector() })
  await office.send([start, start])
  await office.send([], { ends: [1, 2, 3].map((status) => ({ ...start, status, duration: 30 })) })
  expect((await office.found()).map(({ duration }) => duration).sort()).toEqual([30, 30, undefined])
})

test('an end has its connection judged again', async () => {
  const office = await open()
  const incidents = () =>
    server.services.db
      .selectFrom('incidents')
      .select('adversary')
      .where('company_id', '=', office.companyId)
      .execute()
  await office.send([start])
  await judgeStored(server.services, office.companyId)
  expect(await incidents()).toEqual([])
  await office.send([], {
    ends: [{ ...start, duration: 3600, bytesSent: 90_000, bytesReceived: 90_000 }],
  })
  await judgeStored(server.services, office.companyId)
  expect(await incidents()).toEqual([{ adversary: '203.0.113.9' }])
})

test('an upload keeps an end that is many batches after its start', async () => {
  const office = await open()
  const denied =
    'Mar 05 2025 12:00:00: %ASA-4-106023: Deny udp src inside:10.0.0.6 dst outside:198.51.100.1\n'
  const upload = await office.upload(
    'log',
    built(50_000) + denied.repeat(21_000) + tornDown(50_000),
  )
  expect(upload.result.events).toBe(21_001)
  expect(await office.found({ destination: '203.0.113.9' })).toMatchObject([
    { duration: 21_600, bytes: 90_000, outcome: 'established' },
  ])
})

test('an appliance sends the end of a connection that it has reported', async () => {
  const office = await open()
  const body = { appliance: { name: 'Edge', source: 'firewall-log', time_zone: 'UTC' } }
  const params = { collectorUuid: (await office.call(createAppliance, { body })).id }
  const { code } = await office.call(getActivation, { params })
  const appliance = await startAppliance({ server: server.url, code: code! })
  onTestFinished(appliance.stop)
  const socket = connect(appliance.ports.syslog, '127.0.0.1')
  onTestFinished(() => void socket.destroy())

  socket.write(built(50_000))
  await expect.poll(office.found).toHaveLength(1)
  socket.write(tornDown(50_000))
  await expect.poll(office.found).toMatchObject([{ duration: 21_600, bytes: 90_000 }])
})
