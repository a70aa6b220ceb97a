import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import ipaddr from 'ipaddr.js'
import { sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { canonicalAddress } from '../../../server/src/parsing/events/canonical.ts'
import { checkExportSize } from '../../../server/src/reports/search/export.ts'
import { inNetworks, readNetwork } from '../../../server/src/reports/search/terms/networks.ts'
import { readQuestion } from '../../../server/src/reports/search/terms/question.ts'
import { createQueryQueue } from '../../../server/src/reports/search/query-queue.ts'
import { forCompany } from '../../../server/src/tenancy/companies/company-db.ts'
import { eventEngine } from '../../../server/src/traffic/events/engine.ts'
import { compactBatches } from '../../../server/src/traffic/events/upkeep/compact.ts'
import { createLabel } from '../../../src/contract/api/labels.ts'
import { updateMachine } from '../../../src/contract/api/machines.ts'
import { exportEvents, searchEvents, searchTraffic } from '../../../src/contract/api/search.ts'
import { createSite, moveToSite } from '../../../src/contract/api/sites.ts'
import { DAY } from '../../../src/contract/rules/wall-clock.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query, YEAR_2025 } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const NOON = Date.parse('2025-03-05T12:00:00Z')
const at = (offset: number) => new Date(NOON + offset).toISOString()

async function open() {
  const office = await createOffice(server)
  const page = (terms = {}) => office.call(searchEvents, { query: { ...YEAR_2025, ...terms } })
  return {
    ...office,
    page,
    names: async (terms = {}) =>
      (await page({ order: 'oldest', ...terms })).events.map(({ destination }) => destination),
    summary: async (terms) =>
      (await office.call(searchTraffic, { query: { ...YEAR_2025, ...terms } }))[1],
    export: (terms = {}) => office.request(exportEvents, { query: { ...YEAR_2025, ...terms } }),
  }
}

describe('terms', () => {
  const [DNS, WEB, SSH, KNOCK] = ['www.a.example', 'b.example', '2001:db8:0:1::9', '10.0.0.7']
  let office: Awaited<ReturnType<typeof open>>
  beforeAll(async () => {
    office = await open()
    await (await open()).send([query(DNS)])
    await office.send([
      query(DNS, at(0), {
        clientName: 'Desk-1.corp.example',
        queryType: 'A',
        responseCode: 'NOERROR',
        answers: ['edge.cdn.example', '192.0.2.130', '2001:db8:ff::1'],
      }),
      query(WEB, at(1), {
        source: 'proxy-log',
        client: '10.0.17.2',
        clientMac: '02:00:00:00:00:aa',
        user: 'CORP\\Ana',
        url: "http://b.example/Pay?100%_o'k",
        method: 'POST',
        status: 403,
        action: 'blocked',
        destinationAddress: '198.51.100.4',
        destinationPort: 80,
        bytes: 5000,
        bytesSent: 4000,
        bytesReceived: 1000,
      }),
      query(SSH, at(2), {
        source: 'firewall-log',
        client: 'fd00::2',
        destinationPort: 22,
        protocol: 'tcp',
        outcome: 'established',
        duration: 90.5,
      }),
      query(KNOCK, at(3), { source: 'firewall-log', client: '203.0.113.5', inbound: true }),
    ])
  })

  test.each([
    [{}, [DNS, WEB, SSH, KNOCK]],
    [{ from: at(1), to: at(2) }, [WEB]],
    [{ destination: 'hxxps://A[.]example/x' }, [DNS]],
    [{ destination: '*.a.example' }, [DNS]],
    [{ destination: 'example' }, [DNS, WEB]],
    [{ destination: '198.51.100.4' }, [WEB]],
    [{ destination: '192.0.2.128/25' }, [DNS]],
    [{ destination: '192.0.2.0/25' }, []],
    [{ destination: '2001:DB8::/32' }, [DNS, SSH]],
    [{ destination: '2001:db8::/48' }, [SSH]],
    [{ answer: 'cdn.example' }, [DNS]],
    [{ answer: '2001:db8:ff:0::1' }, [DNS]],
    [{ client: '10.0.16.0/20' }, [WEB]],
    [{ client: 'fc00::/7' }, [SSH]],
    [{ client: 'DESK-1' }, [DNS]],
    [{ mac: '0200.0000.00AA' }, [WEB]],
    [{ user: 'ana' }, [WEB]],
    [{ user: 'corp\\ana' }, [WEB]],
    [{ url: "pay?100%_o'" }, [WEB]],
    [{ url: 'p_y' }, []],
    [{ port: '22, 80' }, [WEB, SSH]],
    [{ status: '400-499', method: 'post', action: 'blocked' }, [WEB]],
    [{ bytes: '5000-', bytes_sent: '4000', bytes_received: '-1000' }, [WEB]],
    [{ duration: '90.5-', protocol: 'TCP', outcome: 'established' }, [SSH]],
    [{ query_type: 'a,txt', response_code: 'noerror' }, [DNS]],
    [{ source: 'firewall-log' }, [SSH, KNOCK]],
    [{ direction: 'inbound' }, [KNOCK]],
    [{ port: '22', method: 'POST' }, []],
  ])('%j', async (terms, expected) => {
    expect(await office.names(terms)).toEqual(expected)
  })

  test.each([
    ['destination', 'not a name'],
    ['destination', '10.0.0.0/33'],
    ['client', '::/129'],
    ['port', 'https'],
    ['port', '9-1'],
    ['action', 'denied'],
    ['mac', '02:00'],
    ['machine', 'x'],
    ['site', 'x'],
    ['collector', 'x'],
    ['labels', 'x'],
    ['cursor', 'x'],
  ])('%s=%s is refused by name', async (field, value) => {
    await expect(office.page({ [field]: value })).rejects.toMatchObject({
      failure: { errors: { [field]: [expect.any(String)] } },
    })
  })

  test('a label takes its ranges, and an inbound event has no machine', async () => {
    const label = { name: 'Lab', relevance: 2 as const, ranges: ['10.0.17.2', 'fd00::/64'] }
    const { id } = await office.call(createLabel, { body: { label } })
    expect(await office.names({ labels: id })).toEqual([WEB, SSH])
    expect((await office.page()).events.map((event) => event.machine_id === null)).toEqual([
      true,
      false,
      false,
      false,
    ])
    expect(await office.summary({ source: 'firewall-log' })).toMatchObject([{ destination: SSH }])
  })
})

test('a network holds the addresses that ipaddr.js says it does', async () => {
  const byte = fc.constantFrom(0, 0, 0, 1, 10, 127, 128, 255)
  const address = fc
    .constantFrom(4, 16)
    .chain((length) => fc.array(byte, { minLength: length, maxLength: length }))
    .map((bytes) => canonicalAddress(ipaddr.fromByteArray(bytes).toString())!)
  const addresses = ['::', '::1', '1::', ...fc.sample(address, { seed: 1, numRuns: 150 })]
  const values = [...addresses, '10.0.0.1.example', 'abc:xyz']
  await server.services.use(eventEngine).connect('read', async ({ query }) => {
    for (const [index, base] of addresses.slice(0, 40).entries()) {
      const cidr = `${base}/${(index * 7) % (base.includes(':') ? 129 : 33)}`
      const rows = await query(sql<{ value: string }>`
        select value from (select unnest(${values}) as value)
        where ${inNetworks(sql`value`, [readNetwork(cidr)!])}
      `)
      const expected = addresses.filter(
        (one) =>
          one.includes(':') === base.includes(':') &&
          ipaddr.parse(one).match(ipaddr.parseCIDR(cidr)),
      )
      expect(rows.map(({ value }) => value).sort(), cidr).toEqual(expected.sort())
    }
  })
})

test.each(['newest', 'oldest'])(
  'pages, %s first, give each event once while others arrive',
  async (order) => {
    const office = await open()
    const events = [-40 * DAY, -DAY, 0, 0, 0, 0, 1, 30 * DAY].flatMap((offset) =>
      ['a.example', 'b.example'].map((name) => query(name, at(offset))),
    )
    await office.send(events)
    const pages = [await office.page({ order, items: 3 })]
    while (pages.at(-1)!.next) {
      if (pages.length === 2) await compactBatches(server.services, { all: true })
      await office.send([query('late.example', at(order === 'newest' ? 60 * DAY : -60 * DAY))])
      pages.push(await office.page({ order, items: 3, cursor: pages.at(-1)!.next }))
    }
    const found = pages.flatMap((page) => page.events)
    const key = ({ time, destination }) => `${new Date(time).toISOString()} ${destination}`
    expect(found.map(key).sort()).toEqual(events.map(key).sort())
    const times = found.map(({ time }) => time)
    expect(times).toEqual(order === 'oldest' ? times.toSorted() : times.toSorted().reverse())
    expect(pages[0]!.previous).toBeNull()
    expect(await office.page({ order, items: 3, cursor: pages[3]!.previous })).toEqual(pages[2])
  },
)

test('a page around a moment has it in its middle, and leads both ways', async () => {
  const office = await open()
  await office.send(Array.from({ length: 11 }, (_, n) => query(`n${n}.example`, at(n))))
  const page = { order: 'oldest', items: 4 }
  const numbers = async (terms) =>
    (await office.names({ ...page, ...terms })).map((name) => parseInt(name.slice(1)))
  const { previous, next } = await office.page({ ...page, around: at(5) })
  expect(await numbers({ around: at(5) })).toEqual([3, 4, 5, 6])
  expect(await numbers({ around: at(5), cursor: previous })).toEqual([0, 1, 2])
  expect(await numbers({ around: at(5), cursor: next })).toEqual([7, 8, 9, 10])
  expect(await numbers({ around: at(10) })).toEqual([7, 8, 9, 10])
})

test('one address at two sites, changing hands at noon, is three machines', async () => {
  const office = await open()
  const branch = await office.addCollector()
  const site = await office.call(createSite, { body: { site: { name: 'Branch' } } })
  await office.call(moveToSite, { params: { siteUuid: site.id }, body: { collector_id: branch } })
  const ana = { clientName: 'ana-pc', clientMac: '02:00:00:00:00:01' }
  const bo = { clientName: 'bo-pc', clientMac: '02:00:00:00:00:02' }
  await office.send([
    query('malware.sonde.test', at(-DAY / 8), ana),
    query('b.example', at(DAY / 8), bo),
  ])
  await office.send([query('malware.sonde.test', at(0))], { collectorId: branch })

  const { events } = await office.page({ order: 'oldest' })
  expect(events).toMatchObject([
    { client_name: 'ana-pc', threat_types: ['Malware'] },
    { client_name: null, site_name: 'Branch' },
    { client_name: 'bo-pc', threat_types: [] },
  ])
  for (const event of events) {
    expect((await office.page({ machine: event.machine_id })).events).toEqual([event])
  }
  expect((await office.page({ site: site.id })).events).toEqual([events[1]])
  expect((await office.page({ collector: branch })).events).toEqual([events[1]])
  expect((await office.summary({ client: '10.0.0.1' })).map((row) => row.machine_id)).toEqual(
    events.map((event) => event.machine_id).reverse(),
  )
  await office.call(updateMachine, {
    params: { machineUuid: events[1]!.machine_id! },
    body: { machine: { name: 'Till' } },
  })
  expect((await office.page({ client: 'till' })).events).toMatchObject([{ client_name: 'Till' }])
})

test('an export has every event in order, and no formula or link', async () => {
  const office = await open()
  const odd = { user: '=1+1', clientName: '@José, "x"', url: 'http://bad.example/a' }
  const many = Array.from({ length: 2100 }, (_, n) => query('a.example', at(DAY * 20 + n)))
  await office.send([query('bad.example', at(0), { ...odd, client: '10.0.0.9' }), ...many])
  const response = await office.export({ order: 'oldest' })
  expect(response.headers.get('content-type')).toBe('text/csv; charset=utf-8')
  const file = Buffer.from(await response.arrayBuffer())
  expect([...file.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf])
  const [first, ...rest] = parse<Record<string, string>>(file, { bom: true, columns: true })
  expect(first).toMatchObject({
    user: "'=1+1",
    client_name: `'${odd.clientName}`,
    destination: 'bad[.]example',
    url: 'hxxp://bad[.]example/a',
    machine_id: (await office.page({ client: '10.0.0.9' })).events[0]!.machine_id,
  })
  expect(rest.map(({ time }) => Date.parse(time!))).toEqual(many.map(({ time }) => time))
  expect((await office.export({ port: 'x' })).status).toBe(422)

  const { services } = server
  const db = forCompany(services.db, office.companyId)
  const queue = createQueryQueue(services, office.companyId, new AbortController().signal)
  const search = { services, db, queue, question: await readQuestion(db, YEAR_2025) }
  await checkExportSize(search, 2101)
  await expect(checkExportSize(search, 2100)).rejects.toThrow(/An export holds at most/)
})

test('the Free tier gets only totals by destination', async () => {
  const office = await open()
  await office.send([query('a.example', at(0), { user: 'ana', destinationPort: 53 })])
  await server.services.db
    .updateTable('companies')
    .set({ billing_tier: 0 })
    .where('id', '=', office.companyId)
    .execute()
  expect(await office.summary({ port: '53' })).toMatchObject([
    { client: null, machine_id: null, site_name: null, clients: 1, destination: 'a.example' },
  ])
  const refused = { code: 'upgrade_required' }
  await expect(office.page()).rejects.toMatchObject(refused)
  await expect(office.summary({ user: 'ana' })).rejects.toMatchObject(refused)
  await expect(office.summary({ direction: 'inbound' })).rejects.toMatchObject(refused)
  expect((await office.export()).status).toBe(403)
})

test('a company’s endless searches leave room for another’s, and stop at the limit', async () => {
  const [busy, other] = [await open(), await open()]
  await other.send([query('a.example')])
  const leaving = new AbortController()
  function endless() {
    const { signal, run } = createQueryQueue(server.services, busy.companyId, leaving.signal)
    const count = sql`select max(hash(range)) from range(1000000000000000)`
    const engine = server.services.use(eventEngine)
    return run(() => engine.connect('read', ({ query }) => query(count), signal)).catch(
      (error) => error,
    )
  }
  const running = [endless(), endless(), endless()]
  expect(await other.names()).toEqual(['a.example'])
  leaving.abort()
  await Promise.all(running)

  const { signal, run } = createQueryQueue(
    server.services,
    busy.companyId,
    new AbortController().signal,
    0.01,
  )
  const untilStopped = () => new Promise((_, reject) => signal.addEventListener('abort', reject))
  await expect(run(untilStopped)).rejects.toMatchObject({ status: 422, code: 'too_slow' })
})
