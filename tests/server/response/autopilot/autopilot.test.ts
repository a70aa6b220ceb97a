import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { recordFindings } from '../../../../server/src/incidents/store/record.ts'
import { addIndicatorSource } from '../../../../server/src/intel/indicators/sources.ts'
import type { Indicator } from '../../../../server/src/parsing/indicators/indicator.ts'
import { blockedAddresses } from '../../../../server/src/response/autopilot/firewall-list.ts'
import { gatewayServer } from '../../../../server/src/sources/gateway/server.ts'
import { createAppliance, getActivation } from '../../../../src/contract/api/appliances.ts'
import {
  getAutopilot,
  rotateBlockList,
  setAutopilot,
} from '../../../../src/contract/api/autopilot.ts'
import { loadSample } from '../../../../src/contract/api/sample.ts'
import { startAppliance } from '../../../support/appliance.ts'
import { answerEverything, ask, startUpstream, type TestUpstream } from '../../../support/dns.ts'
import { addGateway } from '../../../support/gateway.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { serviceBinding } from '../../../support/service-binding.ts'

vi.setConfig({ testTimeout: 120_000, hookTimeout: 90_000 })
const POLLING = { timeout: 60_000, interval: 200 }
let upstream: TestUpstream
let server: TestServer

const INDICATORS: Omit<Indicator, 'threat'>[] = [
  { kind: 'domain', value: 'bad.example' },
  { kind: 'domain', value: 'mixed.example' },
  { kind: 'domain', value: 'old.example', expires: 1000 },
  { kind: 'url', value: 'shared.example/payload' },
  { kind: 'cidr', value: '203.0.113.0/30' },
  { kind: 'domain', value: 'later.example', starts: Date.UTC(2200, 0) },
  { kind: 'domain', value: 'partly.example' },
  { kind: 'domain', value: 'fine.partly.example', exception: 'allowed' },
  { kind: 'ip', value: '203.0.113.3', exception: 'allowed' },
  { kind: 'ip', value: '203.0.113.77', ports: [4444] },
  // The network around it is listed on every port.
  { kind: 'ip', value: '203.0.113.2', ports: [4444] },
]
const EXPECTED = {
  'www.bad.example': 'NXDOMAIN',
  'alias.example': 'NXDOMAIN',
  'hosted.example': 'NXDOMAIN',
  'mixed.example': 'NXDOMAIN',
  'good.mixed.example': 'NOERROR',
  'old.example': 'NOERROR',
  'shared.example': 'NOERROR',
  'detected.example': 'NOERROR',
  'hinted.example': 'NXDOMAIN',
  'later.example': 'NOERROR',
  'one-port.example': 'NOERROR',
  'partly.example': 'NXDOMAIN',
  'fine.partly.example': 'NOERROR',
}

beforeAll(async () => {
  upstream = await startUpstream((query, transport) => {
    const { name } = query.questions![0]!
    if (name === 'alias.example')
      return [{ answers: [{ type: 'CNAME', name, ttl: 60, data: 'bad.example' }] }]
    if (name === 'hosted.example')
      return [{ answers: [{ type: 'A', name, ttl: 60, data: '203.0.113.2' }] }]
    if (name === 'one-port.example')
      return [{ answers: [{ type: 'A', name, ttl: 60, data: '203.0.113.77' }] }]
    if (name === 'hinted.example')
      return [{ answers: [serviceBinding('HTTPS', name, '.', ['192.0.2.1', '203.0.113.2'])] }]
    return answerEverything(query, transport)
  })
  server = await startServer({ SONDE_DNS_UPSTREAM: upstream.address })
})
afterAll(async () => {
  await server?.stop()
  await upstream.stop()
})

async function setUp(from: string) {
  const account = await server.signUp()
  const { services } = server
  const company_id = account.company.id
  const gateway = await addGateway(server, account, [from])
  await addIndicatorSource(services, company_id, { name: 'Test list' }, [
    INDICATORS.map((indicator) => ({ ...indicator, threat: 'Malware' as const })),
  ])
  const entry = { company_id, note: '', created_by: 'Test Admin', created_at: new Date() }
  await services.db
    .insertInto('allowed_entries')
    .values([
      { ...entry, kind: 'domain', value: 'good.mixed.example' },
      { ...entry, kind: 'ip', value: '203.0.113.1' },
    ])
    .execute()
  await services.db.transaction().execute((db) =>
    recordFindings(db, services, company_id, [
      {
        threat: 'C2C',
        adversary: 'detected.example',
        time: Date.now(),
        client: from,
        collectorId: gateway.id,
        events: 1,
        confirmed: false,
        evidence: { kind: 'beaconing', reason: { id: 'Regular' }, facts: {} },
      },
    ]),
  )
  const switchTo = (autopilot_status: boolean) =>
    account.call(setAutopilot, { body: { autopilot_status } })
  return { ...account, switchTo }
}

async function codesAt(port: number, from?: string) {
  const codes = {}
  for (const name of Object.keys(EXPECTED)) codes[name] = (await ask(port, name, { from })).rcode
  return codes
}
const gatewayCodes = (from: string) =>
  codesAt(server.services.use(gatewayServer).publicAddress().port, from)
const distinct = (codes: object) => [...new Set(Object.values(codes))]

test('the gateway blocks for the company that asks for it, and records what it blocked', async () => {
  const [ours] = [await setUp('127.5.0.1'), await setUp('127.5.0.2')]
  expect(distinct(await gatewayCodes('127.5.0.2'))).toEqual(['NOERROR'])
  await ours.switchTo(true)
  expect(await gatewayCodes('127.5.0.1')).toEqual(EXPECTED)
  expect(distinct(await gatewayCodes('127.5.0.2'))).toEqual(['NOERROR'])
  const found = server.services.db
    .selectFrom('findings')
    .select('destination')
    .where('company_id', '=', ours.company.id)
    .where('confirmed', '=', true)
  await expect
    .poll(async () => (await found.execute()).map(({ destination }) => destination).sort(), POLLING)
    .toEqual([
      'alias.example',
      'hinted.example',
      'hosted.example',
      'mixed.example',
      // It is reported, though not blocked.
      'one-port.example',
      'partly.example',
      'www.bad.example',
    ])
  await ours.switchTo(false)
  expect(distinct(await gatewayCodes('127.5.0.1'))).toEqual(['NOERROR'])
})

test('a firewall pulls plain text from a secret address, while the plan has Autopilot', async () => {
  const ours = await setUp('127.5.0.3')
  const read = async (url: string) => (await fetch(url)).text()
  const old = await ours.call(rotateBlockList)
  expect(await read(old.domains_url)).toBe('')
  await ours.switchTo(true)
  const { domains_url, addresses_url } = await ours.call(rotateBlockList)
  expect((await fetch(old.domains_url)).status).toBe(401)
  expect(await read(domains_url)).toBe('bad.example\n')
  expect(await read(addresses_url)).toBe('203.0.113.0\n203.0.113.2\n')
  const headers = { 'if-none-match': (await fetch(domains_url)).headers.get('etag')! }
  expect((await fetch(domains_url, { headers })).status).toBe(304)
  expect(server.logged.join()).not.toContain(domains_url.split('/').at(-2))

  await server.services.db
    .updateTable('companies')
    .set({ billing_tier: 2 })
    .where('id', '=', ours.company.id)
    .execute()
  expect(await read(domains_url)).toBe('')
  await expect(ours.switchTo(true)).rejects.toMatchObject({ status: 403, code: 'upgrade_required' })
})

test('a firewall gets the worst entries first, up to its limit, and the rest are counted', async () => {
  const { call, company } = await server.signUp()
  await addIndicatorSource(server.services, company.id, { name: 'Mixed' }, [
    [
      { kind: 'domain', value: 'a.example', threat: 'Spam' },
      { kind: 'domain', value: 'b.example', threat: 'Phishing' },
      { kind: 'domain', value: 'c.example', threat: 'C2C' },
      { kind: 'ip', value: '203.0.113.1', threat: 'Mining' },
      { kind: 'cidr', value: '203.0.113.8/30', threat: 'Malware' },
    ],
  ])
  await call(setAutopilot, { body: { autopilot_status: true } })
  const { domains_url, addresses_url } = await call(rotateBlockList)
  const read = async (url: string) => (await fetch(url)).text()
  expect(await read(`${domains_url}?limit=2`)).toBe('c.example\nb.example\n')
  expect(await read(`${addresses_url}?limit=2`)).toBe('203.0.113.8/30\n203.0.113.1\n')
  expect((await call(getAutopilot)).block_list).toMatchObject({
    domains_cut: { sent: 2, left_out: 1 },
    addresses_cut: null,
  })
  expect(await read(domains_url)).toBe('c.example\nb.example\na.example\n')
  expect((await call(getAutopilot)).block_list!.domains_cut).toBeNull()
  expect((await fetch(`${domains_url}?limit=0`)).ok).toBe(false)
})

test('it counts as connected once something that can block has been in touch', async () => {
  const { call } = await server.signUp()
  await call(loadSample)
  const { domains_url } = await call(rotateBlockList)
  expect((await call(getAutopilot)).connected).toBe(false)
  await (await fetch(domains_url)).text()
  await expect.poll(async () => (await call(getAutopilot)).connected, POLLING).toBe(true)
})

test('the gateway answers the names by which a client would leave it', async () => {
  const from = '127.5.0.9'
  await addGateway(server, await server.signUp(), [from])
  const { port } = server.services.use(gatewayServer).publicAddress()
  for (const [name, rcode] of [
    ['Use-Application-DNS.net', 'NXDOMAIN'],
    ['mask.icloud.com', 'NXDOMAIN'],
    ['mask-h2.icloud.com', 'NXDOMAIN'],
    ['_dns.resolver.arpa', 'NOERROR'],
    ['resolver.arpa', 'NOERROR'],
  ] as const) {
    expect(await ask(port, name, { from })).toMatchObject({ rcode, answers: [] })
  }
  expect((await ask(port, 'resolver.arpa.example', { from })).answers).toHaveLength(1)
  expect((await ask(port, 'resolver.arpa', { from: '127.5.0.10' })).rcode).toBe('REFUSED')
})

test('a firewall gets no private address out of a wide network, and each list keeps its exceptions', async () => {
  const group = { expires: null, kind: 'cidr' } as const
  const blocked = [
    { ...group, list: 0, values: '172.0.0.0/11\n198.51.100.0/30' },
    { ...group, list: 1, values: '198.51.100.2/31' },
  ]
  const exceptions = [
    { ...group, list: 0, values: '198.51.100.2/31', exception: 'allowed' as const },
  ]
  expect([...(await blockedAddresses({ tag: '', allowed: [], blocked, exceptions }))]).toEqual([
    '172.0.0.0/12',
    '198.51.100.0/31',
    '198.51.100.2/31',
  ])
})

test('an appliance blocks the same, also after a restart without its server', async () => {
  const ours = await setUp('127.5.0.4')
  await ours.switchTo(true)
  const body = { appliance: { name: 'Resolver', source: 'dns-queries' as const, time_zone: 'UTC' } }
  const params = { collectorUuid: (await ours.call(createAppliance, { body })).id }
  const code = (await ours.call(getActivation, { params })).code!
  const args = ['--resolver', '127.0.0.1:0', '--upstream', upstream.address]
  const appliance = await startAppliance({ server: server.url, code, args })
  onTestFinished(appliance.stop)
  await expect.poll(() => codesAt(appliance.ports.resolver), POLLING).toEqual(EXPECTED)
  await appliance.halt()
  const outage = createServer((_request, response) => response.writeHead(503).end())
  await once(outage.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void outage.close())
  await appliance.start(['--server', `http://127.0.0.1:${(outage.address() as AddressInfo).port}`])
  await expect.poll(appliance.output, POLLING).toContain('The block list stays as it was')
  expect(await codesAt(appliance.ports.resolver)).toEqual(EXPECTED)
})

test('the sample’s indicators are neither blocked nor published', async () => {
  const from = '127.5.0.20'
  const ours = await setUp(from)
  await ours.call(loadSample)
  await ours.switchTo(true)
  const { port } = server.services.use(gatewayServer).publicAddress()
  expect((await ask(port, 'bad.example', { from })).rcode).toBe('NXDOMAIN')
  expect((await ask(port, 'pool.idle-coins.example', { from })).rcode).toBe('NOERROR')
  const { domains_url } = await ours.call(rotateBlockList)
  expect(await (await fetch(domains_url)).text()).toBe('bad.example\n')
})
