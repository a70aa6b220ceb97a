import { afterAll, beforeAll, expect, test } from 'vitest'
import type { NetworkEvent } from '../../../../server/src/parsing/events/event.ts'
import { getIncidentTraffic } from '../../../../src/contract/api/incident-traffic.ts'
import { judgeStored } from '../../../support/judge-stored.ts'
import { createRandom, LETTERS } from '../../../support/office/random.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { createOffice, query } from '../../../support/traffic.ts'

const START = Date.parse('2025-03-06T08:00:00Z')

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

async function newOffice() {
  const office = await createOffice(server)
  async function incidentsAfter(events: NetworkEvent[]) {
    await office.send(events)
    await judgeStored(server.services, office.companyId)
    return server.services.db
      .selectFrom('incidents')
      .select(['id', 'adversary'])
      .where('company_id', '=', office.companyId)
      .execute()
  }
  return { ...office, incidentsAfter }
}

test("a live beacon's incident outlasts the intruder's session that drowns it out", async () => {
  const { incidentsAfter } = await newOffice()
  const random = createRandom(5)
  let time = START
  const requests = (count: number, gap: () => number, bytes: () => number) =>
    Array.from({ length: count }, () =>
      query('relay.example', new Date((time += gap())).toISOString(), {
        source: 'proxy-log',
        destinationPort: 443,
        bytes: bytes(),
      }),
    )
  const session = () =>
    requests(
      600,
      () => random.wait(15_000),
      () => random.whole(500, 90_000),
    )

  const opened = await incidentsAfter(
    requests(
      60,
      () => random.whole(48_000, 72_000),
      () => 500,
    ),
  )
  expect(opened).toMatchObject([{ adversary: 'relay.example' }])
  expect(await incidentsAfter(session())).toEqual(opened)
  await server.restart()
  expect(await incidentsAfter(session())).toEqual(opened)
})

test("a generator's picture has its controller, among hundreds of names in a quarter hour", async () => {
  const office = await newOffice()
  const random = createRandom(5)
  const events = Array.from({ length: 300 }, (_, n) =>
    query(`${random.text(LETTERS, 16)}.example`, new Date(START + n * 1000).toISOString(), {
      source: 'dns-packets',
      ...(n === 200
        ? { responseCode: 'NOERROR', answers: ['203.0.113.9'] }
        : { responseCode: 'NXDOMAIN' }),
    }),
  )
  const [incident] = await office.incidentsAfter(events)
  const params = { incidentUuid: incident!.id }
  const { picture, addresses } = await office.call(getIncidentTraffic, { params, query: {} })
  expect(picture).toMatchObject({ resolved_count: 1 })
  expect(addresses).toMatchObject([{ address: '203.0.113.9' }])
})

test('a DGA that only a proxy saw leads to a search of the proxy’s records', async () => {
  const office = await newOffice()
  const random = createRandom(6)
  const failures = Array.from({ length: 40 }, (_, n) =>
    query(`${random.text(LETTERS, 14, 18)}.example`, new Date(START + n * 1000).toISOString(), {
      source: 'proxy-log',
      status: 503,
    }),
  )
  const [incident] = await office.incidentsAfter(failures)
  const params = { incidentUuid: incident!.id }
  const { search } = await office.call(getIncidentTraffic, { params, query: {} })
  expect(new URLSearchParams(search).get('source')).toBe('proxy-log')
})
