import { expect, test } from 'vitest'
import { dnsTunnel } from '../../../../server/src/detection/detectors/dns-tunnel/dns-tunnel.ts'
import type { NetworkEvent } from '../../../../server/src/parsing/events/event.ts'
import { builtInReference } from '../../../../server/src/parsing/reference/built-in.ts'
import { judgeEvents } from '../../../support/judge-events.ts'
import { WORDS } from '../../../support/office/names.ts'
import { BASE32, BASE36, createRandom, HEX, LETTERS } from '../../../support/office/random.ts'

const START = Date.UTC(2026, 0, 5)
const CLIENT = '10.0.0.30'
const ZONE = 'tunnel.example'
const TXT = { queryType: 'TXT' }
const { text, whole, pick } = createRandom(1)

const find = (events: NetworkEvent[], options = {}) =>
  judgeEvents(events, { detectors: [dnsTunnel], ...options })
const incidents = async (events: NetworkEvent[], options = {}) =>
  (await find(events, options)).filter(({ isIncident }) => isIncident)

function lookups(count, subdomain, { zone = ZONE, pause = 2000, ...rest } = {}) {
  return Array.from({ length: count }, (_, index): NetworkEvent => ({
    time: START + index * pause,
    source: 'dns-queries',
    client: CLIENT,
    destination: `${subdomain(index)}.${zone}`,
    queryType: 'A',
    responseCode: 'NOERROR',
    ...rest,
  }))
}

const long = () => `${text(BASE32, 60)}.${text(BASE32, 45)}.t`
const address = () => [0, 0, 0, 0].map(() => whole(1, 254)).join('.')
const bytes = () => Array.from({ length: 40 }, () => `\\${whole(188, 253)}`).join('')
const fleet = (size) =>
  Array.from({ length: size }, (_, n) => lookups(100, long, { client: `10.0.1.${n}` })).flat()

test.each([
  ['long names', lookups(60, long)],
  ['a counter in short labels', lookups(150, (n) => `kq${(50_000 + n).toString(36)}ba`, TXT)],
  ['a stream of short labels', lookups(320, () => text(HEX, 12))],
  ['8-bit labels', lookups(40, bytes, { queryType: 'NULL' })],
  ['numbered chunks as long as a digest', lookups(100, (n) => `${n}.${text(HEX, 32)}`)],
  ['a name every ten minutes', lookups(100, long, { pause: 600_000 })],
  [
    'a slow leak in short labels',
    lookups(900, () => [8, 8, 8].map((n) => text(HEX, n)).join('.'), { pause: 15_000 }),
  ],
  ['names that are all denied', lookups(100, long, { responseCode: 'NXDOMAIN' })],
])('finds %s', async (_, events) => {
  expect(await incidents(events)).toMatchObject([
    { threat: 'C2C', adversary: ZONE, client: CLIENT, facts: { names: events.length } },
  ])
})

test.each(['example.internal', 'example.co.uk'])('names %s as the adversary', async (zone) => {
  expect(await incidents(lookups(60, long, { zone }))).toMatchObject([{ adversary: zone }])
})

const hosts = lookups(150, () => text(BASE36, 30))
const again = lookups(100, () => text(BASE36, 30))
test.each([
  ['reverse look-ups', lookups(300, () => [...text(HEX, 32)].join('.'), { zone: 'ip6.arpa' })],
  ['multicast DNS', lookups(300, long, { zone: '_tcp.local', ...TXT })],
  ['search-suffix misses', lookups(300, () => text(LETTERS, 7, 15), { responseCode: 'NXDOMAIN' })],
  ['address lists', lookups(300, () => `${address()}.k3x9q7zv2jw8f5hq4xk6vz9jq2wx7c`, TXT)],
  ['domain lists', lookups(300, () => `${pick(WORDS)}${pick(WORDS)}.test.multi`, TXT)],
  ['file reputation', lookups(300, () => `${text(HEX, 32)}.${text(HEX, 32)}`, TXT)],
  ['UUIDs', lookups(300, () => [8, 4, 4, 4, 12].map((n) => text(HEX, n)).join('-'))],
  ['numbered hosts', lookups(500, (n) => `pc-${n}`)],
  ['measurements now and then', lookups(2000, () => text(HEX, 20), { pause: 15_000 })],
  ['hosts that are visited', [...hosts, ...hosts.map((one) => ({ ...one, source: 'proxy-log' }))]],
  ['names that recur', [...again, ...again.map((one) => ({ ...one, time: one.time + 600_000 }))]],
  ['one long name, repeated', lookups(300, () => 'a1b2c3'.repeat(10), TXT)],
  ['a service of many machines', fleet(4)],
])('opens no incident for %s', async (_, events) => {
  expect(await incidents(events as NetworkEvent[])).toEqual([])
})

test('finds each of a few machines that share a tunnel', async () => {
  expect(await incidents(fleet(3))).toHaveLength(3)
})

test('finds each of five machines that share a tunnel in a larger company', async () => {
  const others = Array.from({ length: 40 }, (_, n) =>
    lookups(1, () => 'www', { client: `10.0.2.${n}`, zone: 'site.example' }),
  )
  expect(await incidents([...fleet(5), ...others.flat()])).toHaveLength(5)
})

test('a well-known domain, or one in wide use before, lowers the score to a lead', async () => {
  const events = lookups(60, long)
  const reference = { ...builtInReference(), popularity: () => 0.3 }
  const history = async () => new Map([[ZONE, { firstSeen: 0, machines: 20 }]])
  expect(await find(events, { reference })).toMatchObject([{ isIncident: false }])
  expect(await find(events, { history })).toMatchObject([{ isIncident: false }])
})

test.each([
  ['a moment later', () => 3, []],
  ['mostly within the same tick', (n) => Number(n % 10 === 0), []],
  ['within the same tick', () => 0, lookups(1, () => 'www', { zone: 'other.example' })],
])('blames the machine when its resolver repeats it %s', async (_, delay, others) => {
  const asked = lookups(60, long)
  const upstream = [...asked, ...others].map((event, n) => ({
    ...event,
    client: '10.0.0.10',
    time: event.time + delay(n),
  }))
  expect(await find([...upstream, ...asked])).toMatchObject([
    { client: CLIENT, facts: { machines: 1 } },
  ])
})

test('order and copies change nothing', async () => {
  const events = lookups(60, long)
  expect(await find([...events, ...events].reverse())).toEqual(await find(events))
})
