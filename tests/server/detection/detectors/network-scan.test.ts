import { expect, test } from 'vitest'
import { networkScan } from '../../../../server/src/detection/detectors/network-scan/network-scan.ts'
import type { NetworkEvent } from '../../../../server/src/parsing/events/event.ts'
import { judgeEvents } from '../../../support/judge-events.ts'

type Fields = Partial<NetworkEvent>

const START = Date.UTC(2026, 0, 5)
const CLIENT = '10.0.0.5'
const FAILED = { outcome: 'unanswered' } as const
const PING = { protocol: 'icmp', destinationPort: undefined }

const range = (count: number) => [...Array(count).keys()]
const find = (events: NetworkEvent[]) => judgeEvents(events, { detectors: [networkScan] })

function flows(count: number, fields: (index: number) => Fields, minute = 0): NetworkEvent[] {
  return range(count).map((index) => ({
    time: START + minute * 60_000 + index * 200,
    source: 'netflow',
    client: CLIENT,
    destination: '10.0.1.1',
    protocol: 'tcp',
    bytes: 60,
    ...fields(index),
  }))
}

const sweep = (port: number, count: number, fields: Fields = {}, minute = 0, net = '10.0.1.') =>
  flows(count, (n) => ({ destination: net + (n + 1), destinationPort: port, ...fields }), minute)
const outside = (count: number, fields: (index: number) => Fields) =>
  flows(count, (n) => ({ destination: `198.18.${n % 251}.${(n * 7) % 241}`, ...fields(n) }))
const services = (minute: number) =>
  [21, 22, 80, 443, 445, 3389].flatMap((port) => sweep(port, 20, {}, minute))
const rounds = (round: (minute: number) => NetworkEvent[]) => range(6).flatMap((n) => round(n * 5))

test.each<[string, NetworkEvent[], object]>([
  ['ports of a host', flows(1000, (n) => ({ destinationPort: n + 1 })), { host: '10.0.1.1' }],
  ['hosts, from a newly seen machine', sweep(445, 60), { port: 445, hosts: 60 }],
  ['IPv6 hosts', sweep(445, 60, {}, 0, 'fd00::'), { port: 445, hosts: 60 }],
  ['hosts outside', outside(60, () => ({ destinationPort: 23, ...FAILED })), { port: 23 }],
  ['an odd port outside', outside(1200, () => ({ destinationPort: 37_000, ...FAILED })), {}],
  ['a few hosts by ping', sweep(0, 20, { ...PING, bytesReceived: 0 }), { hosts: 20 }],
  [
    'a range by ping, of which only the hosts that exist are logged',
    flows(18, (n) => ({
      ...PING,
      destination: `10.0.1.${n * 15}`,
      bytesReceived: n % 3 && n < 17 ? 60 : 0,
    })),
    { hosts: 18 },
  ],
  ['a few services on a few hosts', services(0), { ports: 6, hosts: 20 }],
  [
    'a host every 20 minutes',
    sweep(3389, 60).map((event, n) => ({ ...event, time: START + n * 1_200_000 })),
    { port: 3389, hosts: 60 },
  ],
  ['hosts, again and again', rounds((at) => sweep(445, 60, FAILED, at)), { failed: 60 }],
  ['blocked hosts', sweep(22, 30, { action: 'blocked' }), { failed: 30 }],
])('finds a scan of %s', async (_, events, facts) => {
  expect(await find(events)).toMatchObject([
    { threat: 'Network Scan', adversary: CLIENT, isIncident: true, facts },
  ])
})

test.each<[string, NetworkEvent[]]>([
  ['browsing', outside(250, () => ({ destinationPort: 443 }))],
  ['blocked browsing', outside(250, () => ({ destinationPort: 443, action: 'blocked' }))],
  ['peer-to-peer updates', sweep(7680, 250)],
  ['file sharing', outside(3000, (n) => ({ destinationPort: n % 2 ? 6881 : 9000 + n, ...FAILED }))],
  ['a search for printers', sweep(161, 254, { protocol: 'udp', ...FAILED })],
  ['replies to high ports', flows(3000, (n) => ({ destinationPort: 1024 + n }))],
  ['replies to NFS clients', flows(350, (n) => ({ destinationPort: 665 + n }))],
  ['monitoring', rounds((at) => sweep(22, 200, {}, at))],
  ['monitoring of several services', rounds(services)],
  ['a first round of pings', sweep(0, 100, PING)],
  [
    'monitoring of a /23',
    rounds((at) => flows(256, (n) => ({ ...PING, destination: `10.0.1.${n}` }), at)),
  ],
  ['real conversations', sweep(445, 250, { bytes: 90_000 })],
  ['multicast groups', sweep(445, 250, FAILED, 0, '239.0.0.')],
  ['probes from outside', sweep(445, 250, { inbound: true })],
])('opens no incident for %s', async (_, events) => {
  expect((await find(events)).filter(({ isIncident }) => isIncident)).toEqual([])
})

test('a monitoring server is still reported for a sweep of another kind', async () => {
  const events = [...rounds((at) => sweep(0, 200, PING, at)), ...sweep(445, 60, FAILED, 90)]
  expect(await find(events)).toMatchObject([{ isIncident: true, selection: { ports: [445] } }])
})

test('a small ping sweep is a lead if a quarter of the hosts are not there', async () => {
  const pings = (missing: number) =>
    flows(13, (n) => ({
      ...PING,
      destination: `10.0.1.${1 + n * 9}`,
      outcome: n < missing ? 'unanswered' : 'established',
    }))
  expect(await find(pings(5))).toMatchObject([{ isIncident: false }])
  expect(await find(pings(1))).toEqual([])
})

test('order and copies change nothing', async () => {
  const events = services(0)
  expect(await find([...events, ...events].reverse())).toEqual(await find(events))
})

const windowsSession = (minute: number) =>
  flows(5, (n) => ({ destinationPort: [88, 389, 135, 445, 49_152 + minute][n] }), minute)

test('a Windows server’s dynamic ports are no scan', async () => {
  expect(await find(range(200).flatMap(windowsSession))).toEqual([])
})

test('a port scan’s span leaves out ordinary use of the same server', async () => {
  const scan = flows(200, (n) => ({ destinationPort: n + 1, ...(n ? FAILED : {}) }), 300)
  expect(await find([...windowsSession(0), ...scan, ...windowsSession(600)])).toMatchObject([
    { isIncident: true, first: scan[0].time, last: scan.at(-1)!.time },
  ])
})
