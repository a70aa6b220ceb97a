import { describe, expect, test } from 'vitest'
import { dga } from '../../../../server/src/detection/detectors/dga/dga.ts'
import { MOST_AT_ONCE } from '../../../../server/src/detection/detectors/dga/lookups.ts'
import type { NetworkEvent } from '../../../../server/src/parsing/events/event.ts'
import { judgeEvents } from '../../../support/judge-events.ts'
import { siteName, WORDS } from '../../../support/office/names.ts'
import { BASE36, createRandom, HEX, LETTERS } from '../../../support/office/random.ts'

const START = Date.parse('2025-03-03T08:00:00Z')
const random = createRandom(1)
const { text, pick, whole } = random
const NO_CODE = { responseCode: undefined }
const ANSWERED = { responseCode: 'NOERROR' }

const generated = () => `${text(LETTERS, 12, 20)}.example`
const syllables = () => Array.from({ length: 5 }, () => pick([...'bdklmnrst']) + pick([...'aeiou']))

function lookups(count: number, name: (index: number) => string, fields = {}, gap = 1000) {
  return Array.from({ length: count }, (_, index): NetworkEvent => ({
    time: START + index * gap,
    source: 'dns-queries',
    client: '10.0.0.1',
    destination: name(index),
    queryType: 'A',
    responseCode: 'NXDOMAIN',
    ...fields,
  }))
}

const browsing = (fields: object) => lookups(200, () => `www.${siteName(random)}`, fields, 5000)
const find = (events: NetworkEvent[]) => judgeEvents(events, { detectors: [dga] })

describe('among browsing', () => {
  test.each([
    ['letters', lookups(40, generated)],
    ['short labels', lookups(40, () => `${text(LETTERS, 6, 8)}.example`)],
    ['hexadecimal', lookups(40, () => `${text(HEX, 32)}.example`)],
    ['letters and digits', lookups(40, () => `www.${text(BASE36, 14)}.test`)],
    ['syllables', lookups(40, () => `${syllables().join('')}.example`)],
    ['joined words', lookups(100, () => `${pick(WORDS)}${pick(WORDS)}.example`)],
    ['a counter', lookups(30, (index) => `app.software${index}.example`)],
    ['a common part', lookups(30, () => `${text(LETTERS, 3)}marketplace.example`)],
    ['names under no public suffix', lookups(30, () => `${text(LETTERS, 12)}.otherroot`)],
    ['three names an hour', lookups(15, generated, {}, 1_200_000)],
    ['SERVFAIL', lookups(20, generated, { responseCode: 'SERVFAIL' })],
    [
      "a proxy's failures",
      lookups(20, generated, { ...NO_CODE, source: 'proxy-log', status: 503 }),
    ],
  ])('finds %s', async (_, events) => {
    expect(await find([...events, ...browsing(ANSWERED)])).toMatchObject([
      { threat: 'DGA', adversary: 'DGA on 10.0.0.1', isIncident: true },
    ])
  })

  test('finds names in a log with no response codes, and does not say that they failed', async () => {
    const [found] = await find([...lookups(40, generated, NO_CODE), ...browsing(NO_CODE)])
    expect(found?.isIncident).toBe(true)
    expect(found?.reasons[0]?.text.id).toContain('The log does not say')
  })

  test('names the generated domain that resolved, and no other', async () => {
    const name = 'xqzvkwjqxbfhgkp.example'
    const controller = lookups(1, () => name, { ...ANSWERED, time: START + 60_000 })
    const [found] = await find([...lookups(60, generated), ...controller, ...browsing(ANSWERED)])
    expect(found?.facts).toMatchObject({ resolved_names: [name], pattern: 'random' })
    expect(found?.facts.examples).toHaveLength(5)
    expect(found?.selection.targets).toContain(name)
    expect(found?.reasons[1]?.text.values).toMatchObject({ names: name })
  })
})

test('a few names are only a lead', async () => {
  expect(await find(lookups(8, generated))).toMatchObject([{ isIncident: false }])
})

test('order and repeats change nothing', async () => {
  const events = lookups(30, generated)
  expect(await find([...events, ...events].reverse())).toEqual(await find(events))
})

test('machines do not add up', async () => {
  const events = lookups(100, generated).map((one, at) => ({ ...one, client: `10.0.1.${at % 25}` }))
  expect(await find(events)).toEqual([])
})

const probe = () => text(LETTERS, 7, 15)
const inThrees = (events: NetworkEvent[]) =>
  events.map((event, index) => ({ ...event, time: START + Math.floor(index / 3) * 60_000 }))

test.each([
  ["browsers' probes", lookups(60, probe)],
  ...['corp.example', 'lan', 'home.arpa', 'office'].map((suffix): [string, NetworkEvent[]] => [
    `probes under ${suffix}`,
    lookups(60, () => `${probe()}.${suffix}`),
  ]),
  ["probes under a router's own suffix", inThrees(lookups(60, () => `${probe()}.myrouter`))],
  ["an office's numbered hosts", lookups(60, (index) => `desk${index}.ouroffice`)],
  ['search-suffix misses', lookups(60, () => `${generated()}.corp.example`)],
  ['CDN hosts', lookups(200, () => `${text(HEX, 20)}.edge.example`, NO_CODE)],
  ['random names that resolve', lookups(60, generated, ANSWERED)],
  ['names that a filter blocked', lookups(60, generated, { action: 'blocked' })],
  ['a mail server checking senders', lookups(60, generated, { queryType: 'MX' })],
  ['one dead name, retried', lookups(60, () => 'xqzvkwjqx.example')],
  ['reverse lookups', lookups(60, (index) => `${index}.2.0.192.in-addr.arpa`)],
  ['block lists', lookups(60, () => `${generated()}.list.example`)],
  [
    'initials with numbers',
    lookups(60, () => `${text(LETTERS, 3)}${whole(10, 999)}.test`, NO_CODE),
  ],
])('is quiet on %s', async (_, events) => {
  expect(await find(events)).toEqual([])
})

describe('names that many machines ask for', () => {
  const byMany = (events: NetworkEvent[]) =>
    events.flatMap((event) =>
      Array.from({ length: 12 }, (_, machine) => ({ ...event, client: `10.0.0.${machine + 1}` })),
    )
  const numbered = (index: number) => `site${index}.example`

  test('are ordinary in a log with no response codes', async () => {
    const events = lookups(60, numbered, NO_CODE)
    expect(await find(events)).toHaveLength(1)
    expect(await find(byMany(events))).toEqual([])
  })

  test.each([
    ['fail', lookups(60, numbered)],
    ['are random', lookups(60, generated, NO_CODE)],
  ])('are an outbreak if they %s', async (_, events) => {
    const found = await find(byMany(events))
    expect(found.map(({ isIncident }) => isIncident)).toEqual(Array(12).fill(true))
  })

  test('still thin out the odd names of one machine', async () => {
    const odd = lookups(30, generated, NO_CODE, 50_000)
    expect(await find(odd)).toHaveLength(1)
    expect(await find([...odd, ...byMany(lookups(1500, numbered, NO_CODE))])).toEqual([])
  })
})

test('a generator is found after more names than are judged at once', async () => {
  const before = lookups(MOST_AT_ONCE + 100, (index) => `host${index}.edge.example`, {}, 1)
  const late = lookups(40, generated).map((one) => ({ ...one, time: one.time + 60_000 }))
  expect(await find([...before, ...late])).toMatchObject([{ isIncident: true }])
})

test.each([
  ['many', ['cc', 'tk', 'id', 'lk', 'sc', 'tm', 're', 'biz', 'ws', 'su', 'be', 'ch'], true],
  ['the usual', ['com', 'de', 'de', 'at'], false],
])(
  'with no response codes, hyphenated words under %s suffixes',
  async (_, suffixes, isIncident) => {
    const word = () => `${pick(WORDS)}${pick(['', 's', 'er', 'ing', 'ed', 'ly', 'ful'])}`
    const name = (index: number) =>
      `${WORDS[index % WORDS.length]}-${word()}.${suffixes[index % suffixes.length]}`
    const found = await find([
      ...lookups(60, name, NO_CODE, 15_000),
      ...browsing(NO_CODE).slice(0, 60),
    ])
    expect(found.some((signal) => signal.isIncident)).toBe(isIncident)
  },
)

test.each([
  ['a run of them', 100, true],
  ['ones mixed in', 12_000, false],
])('among thousands of domains with no response codes, %s', async (_, gap, isIncident) => {
  // Names in another script form no group of their own.
  const crawled = lookups(7000, (index) => `xn--site${index}.example`, NO_CODE, 5000)
  const found = await find([...crawled, ...lookups(200, generated, NO_CODE, gap)])
  expect(found).toMatchObject([{ isIncident }])
})
