import { describe, expect, test } from 'vitest'
import { beaconing } from '../../../../server/src/detection/detectors/beaconing/beaconing.ts'
import { rhythmOf } from '../../../../server/src/detection/detectors/beaconing/rhythm.ts'
import type { NetworkEvent } from '../../../../server/src/parsing/events/event.ts'
import { builtInReference } from '../../../../server/src/parsing/reference/built-in.ts'
import { judgeEvents } from '../../../support/judge-events.ts'
import { createRandom } from '../../../support/office/random.ts'

const START = Date.UTC(2026, 0, 5)
const CLIENT = '10.0.0.5'
const SERVER = 'quiet.example'
const ADDRESS = '203.0.113.9'
const FLOW = { source: 'firewall-log', destination: ADDRESS, protocol: 'tcp' } as const
const range = (count: number) => [...Array(count).keys()]

function timesOf(count: number, gap: () => number) {
  let time = 0
  return range(count).map(() => (time += gap()))
}

function beacon(period: number, jitter: number, fields: Partial<NetworkEvent> = {}, seed = 1) {
  const random = createRandom(seed)
  return timesOf(150, () => period * random.between(1 - jitter, 1 + jitter)).map(
    (time): NetworkEvent => ({
      time: START + Math.round(time * 1000) + 7,
      source: 'proxy-log',
      client: CLIENT,
      destination: SERVER,
      destinationPort: 443,
      bytes: 500,
      ...fields,
    }),
  )
}

const lookUps = (names: string[], client = CLIENT) =>
  names.map((destination, n): NetworkEvent => ({
    time: START,
    source: 'dns-queries',
    client,
    destination,
    answers: [`198.51.100.${n + 1}`],
  }))
const find = (events: NetworkEvent[], options = {}) =>
  judgeEvents(events, { detectors: [beaconing], ...options })
const incidents = async (events: NetworkEvent[], options = {}) =>
  (await find(events, options)).filter(({ isIncident }) => isIncident)
const scoreOf = async (events: NetworkEvent[], options = {}) =>
  (await find(events, options))[0]?.score ?? 0

describe('a rhythm', () => {
  test.each([
    [0.5, 0, 1000],
    [5, 0.2, 100],
    [60, 0.5, 100],
    [60, 0.95, 600],
    [3600, 0.1, 20],
    [4 * 3600, 0.02, 11],
  ])('is found every %d s, give or take %d, with lost beats', (period, jitter, count) => {
    const found = range(30).flatMap((seed) => {
      const random = createRandom(seed)
      const times = timesOf(count, () => period * random.between(1 - jitter, 1 + jitter))
      return rhythmOf(times.filter(() => !random.chance(0.04))) ?? []
    })
    expect(found.length).toBeGreaterThanOrEqual(27)
    expect(Math.abs(found[0].period / period - 1)).toBeLessThan(0.2)
  })

  test('lasts through nights, and counts a burst as one beat', () => {
    const byDay = timesOf(96, () => 1800).filter((time) => time % 86_400 < 9 * 3600)
    const rhythm = rhythmOf(byDay.flatMap((time) => [time, time + 0.4, time + 2.1]))
    expect(rhythm).toMatchObject({ period: 1800, jitter: 0, beats: byDay })
  })

  test('of retries in uneven steps has no jitter', () => {
    const times = timesOf(60, () => 40).flatMap((time) => [time + 0.5, time + 15.5])
    expect(rhythmOf(times)).toMatchObject({ period: 40, jitter: 0 })
  })

  test.each([12, 40, 300, 3000])('is not found in %i visits at random', (count) => {
    const random = createRandom(count)
    const found = range(Math.min(200, 30_000 / count)).filter((round) =>
      rhythmOf(timesOf(count, () => random.wait(2 + round * 3))),
    )
    expect(found).toEqual([])
  })
})

describe('beaconing', () => {
  test.each<[string, NetworkEvent[]]>([
    ['fast requests', beacon(20, 0)],
    ['jittered requests', beacon(900, 0.3)],
    ['look-ups', beacon(600, 0.2, { source: 'dns-queries', bytes: undefined })],
    ['flows to an odd port', beacon(300, 0, { ...FLOW, destinationPort: 4444 })],
    [
      'requests through a proxy',
      beacon(20, 0, { destinationAddress: '10.0.0.2', destinationPort: 3128 }),
    ],
    ['exact requests each minute', beacon(60, 0)],
    ['slow, exact requests to an address', beacon(300, 0, FLOW)],
    ['slow, exact requests to an odd port', beacon(300, 0, { destinationPort: 4444 })],
    ['slow, exact requests that are blocked', beacon(300, 0, { action: 'blocked' })],
  ])('opens an incident on %s', async (_, events) => {
    expect(await incidents(events)).toMatchObject([
      { threat: 'C2C', adversary: events[0].destination, client: CLIENT },
    ])
  })

  test.each([120, 300])('an exact web poll every %i s is a lead, unless it is new', async (gap) => {
    const events = beacon(gap, 0.02)
    expect(await find(events)).toMatchObject([{ isIncident: false }])
    expect(await incidents(events, { watchedSince: START - 3 * 86_400_000 })).toHaveLength(1)
  })

  const varied = (events: NetworkEvent[]) =>
    events.map((event, n) => ({ ...event, bytes: 2000 + ((n * 7919) % 80_000) }))

  test.each<[string, NetworkEvent[], boolean]>([
    ['mild jitter over HTTPS', beacon(300, 0.12), false],
    ['mild jitter and varying sizes', varied(beacon(45, 0.1)), false],
    ['varying sizes each minute', varied(beacon(60, 0)), false],
    ['varying sizes every few seconds', varied(beacon(5, 0.1)), true],
    ['heavy jitter', varied(beacon(300, 0.3)), true],
    ['minutes of jitter and one size', beacon(3600, 0.1), true],
    ['plain HTTP of one size', beacon(300, 0.12, { destinationPort: 80 }), true],
    ['mild jitter and no name', beacon(300, 0.12, FLOW), true],
  ])('tells a program’s poll from a beacon: %s', async (_, events, isIncident) => {
    expect(await find(events)).toMatchObject([{ isIncident }])
  })

  test.each<[string, NetworkEvent[]]>([
    ['TCP to port 53', beacon(60, 0.3, { ...FLOW, destinationPort: 53 })],
    ['a mail port', beacon(60, 0.3, { ...FLOW, destinationPort: 993 })],
    ['an exact hourly timer', beacon(3600, 0, FLOW).slice(0, 24)],
  ])('%s is no excuse at a rare address with no look-up', async (_, events) => {
    const others = range(3).map((n) => `10.0.2.${n}`)
    const office = others.flatMap((one) => lookUps(['a.example', 'b.example', 'c.example'], one))
    const shared = others.map((client) => ({ ...events[0], client }))
    expect(await incidents([...events, ...office])).toHaveLength(1)
    expect(await incidents([...events, ...office, ...shared])).toEqual([])
  })

  test('a period of one second is in the singular', async () => {
    const events = range(300).map((n) => ({ ...beacon(1, 0)[0], time: START + n * 1000 + 7 }))
    const [{ reasons }] = await find(events)
    expect(reasons[0].text).toMatchObject({
      forms: { one: expect.stringContaining('every second,') },
      values: { count: 1 },
    })
  })

  test('a service word counts only before the site’s name', async () => {
    const scoreAt = (destination: string) => scoreOf(beacon(300, 0, { destination }))
    expect(await scoreAt('update-check.example')).toBe(await scoreAt(SERVER))
    expect(await scoreAt(`update.${SERVER}`)).toBeLessThan(await scoreAt(SERVER))
  })

  test('gives the period, the gaps and the span of its events', async () => {
    const events = beacon(60, 0)
    expect(await find(events)).toMatchObject([
      {
        first: events[0].time,
        last: events.at(-1)!.time,
        selection: { isDns: false, targets: [SERVER] },
        facts: {
          beats: 150,
          period_seconds: 60,
          jitter_percent: 0,
          gap_counts: [0, 0, 0, 0, 149, 0, 0, 0, 0, 0, 0, 0],
        },
      },
    ])
  })

  test('a look-up, its flow and a copy, in any order, are one beat of one adversary', async () => {
    const asked = beacon(300, 0.3, { source: 'dns-queries', answers: [ADDRESS] })
    const flows = beacon(300, 0.3, FLOW).map((event) => ({ ...event, time: event.time + 40 }))
    const found = await find([...asked, ...flows])
    expect(found).toMatchObject([{ adversary: SERVER, facts: { beats: 150 } }])
    expect(await find([...flows, ...asked, ...flows].reverse())).toEqual(found)
  })

  test.each<[string, (index: number, random) => number]>([
    ['in turn', (index) => index % 5],
    ['at random', (_, random) => random.whole(0, 4)],
    ['one after another', (index) => Math.floor(index / 30)],
  ])('five controllers used %s are one incident', async (_, choose) => {
    const random = createRandom(3)
    const events = beacon(120, 0.2).map((event, index) => ({
      ...event,
      destination: `c${choose(index, random)}.example`,
    }))
    const stray = range(6).map((n) => ({
      ...events[0],
      destination: 'a.example',
      time: START + n * n * 411_000,
    }))
    expect(await incidents([...events, ...stray])).toMatchObject([
      { facts: { beats: 150, destinations: range(5).map((n) => `c${n}.example`) } },
    ])
  })

  test('a controller that many machines share is an incident on each', async () => {
    const events = range(12).flatMap((n) => beacon(300, 0.2, { client: `10.0.0.${n + 1}` }, n))
    expect(await incidents(events)).toHaveLength(12)
  })

  test.each([
    [300, 0.2, 22],
    [900, 0.4, 22],
    [60, 0, 0],
    [300, 0.13, 0],
  ])(
    'on 22 of 25 machines, every %d s give or take %d, is %d incidents',
    async (period, jitter, count) => {
      const events = range(25).flatMap((n) => {
        const client = `10.0.0.${n + 1}`
        return n < 22
          ? beacon(period, jitter, { client }, n).slice(0, 45)
          : lookUps(['a.example'], client)
      })
      expect(await incidents(events)).toHaveLength(count)
    },
  )

  test.each<[string, NetworkEvent[]]>([
    ['time checks', beacon(64, 0, { ...FLOW, destinationPort: 123, protocol: 'udp' })],
    ['update checks', beacon(3600, 0.05, { destination: 'updates.editor.example' })],
    ['mail polling', beacon(300, 0.1, { destinationPort: 993 })],
    ['a server inside', beacon(20, 0.2, { destinationAddress: '10.0.9.9' })],
    ['a stale name', beacon(300, 0, { source: 'dns-queries', responseCode: 'NXDOMAIN' })],
    ['a stream', beacon(6, 0, { bytes: 2_000_000 })],
    ['slices of one flow', beacon(60, 0, { ...FLOW, source: 'netflow', duration: 59 })],
    [
      'an agent on every machine',
      range(6).flatMap((n) => beacon(300, 0, { client: `10.0.0.${n}` })),
    ],
    ['monitoring', range(8).flatMap((n) => beacon(60, 0, { destination: `s${n}.example` }))],
    [
      'two exact timers that interleave',
      [0, 380_000].flatMap((offset) =>
        beacon(900, 0, { destination: `s${offset}.example` }).map((event) => ({
          ...event,
          time: event.time + offset,
        })),
      ),
    ],
  ])('opens none on %s', async (_, events) => {
    expect(await incidents(events)).toEqual([])
  })
})

describe('context', () => {
  const named = beacon(900, 0).slice(0, 40)
  const bare = beacon(900, 0, FLOW).slice(0, 40)
  const knowing = (known) => ({ reference: { ...builtInReference(), ...known } })
  const names = ['a.example', 'b.example', 'c.example']

  test('the world’s knowledge lowers a score, and dynamic DNS raises it', async () => {
    const plain = await scoreOf(named)
    expect(plain).toBeGreaterThan(0)
    expect(await scoreOf(named, knowing({ popularity: () => 0.7 }))).toBe(0)
    const service = knowing({ networkOf: () => ({ owner: 'Maker', kind: 'service' }) })
    expect(await scoreOf(bare, service)).toBe(0)
    const dynamic = knowing({ siteOf: (domain) => ({ domain, host: 'dynamic-dns' }) })
    expect(await scoreOf(named, dynamic)).toBeGreaterThan(plain)
  })

  test('other machines’ use of the site lowers it', async () => {
    const visits = range(8).flatMap((n) => lookUps([`wiki.${SERVER}`], `10.0.2.${n}`))
    expect(await scoreOf([...named, ...visits])).toBeLessThan(await scoreOf(named))
  })

  test('a missing look-up counts only where that machine’s answers are logged', async () => {
    const plain = await scoreOf(bare)
    const unanswered = lookUps(names).map((event) => ({ ...event, answers: undefined }))
    expect(await scoreOf([...bare, ...lookUps(names)])).toBeGreaterThan(plain)
    expect(await scoreOf([...bare, ...unanswered])).toBe(plain)
    expect(await scoreOf([...bare, ...lookUps(names, '10.0.0.6')])).toBe(plain)
  })

  test('a destination is new only after a day of logs, and if it has no past', async () => {
    const plain = await scoreOf(named)
    const watchedSince = START - 3 * 86_400_000
    const history = async () => new Map([[SERVER, { firstSeen: watchedSince, machines: 1 }]])
    expect(await scoreOf(named, { watchedSince })).toBeGreaterThan(plain)
    expect(await scoreOf(named, { watchedSince, history })).toBe(plain)
  })
})
