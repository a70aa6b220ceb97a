import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createLogReader } from '../../../../server/src/parsing/logs/log-reader.ts'
import { eventsIn } from '../../../support/reading.ts'

const figuresOf = ({ duration, bytes, bytesSent, bytesReceived, outcome }) => ({
  duration,
  bytes,
  bytesSent,
  bytesReceived,
  outcome,
})

/** Takes the events after every line, as a live stream may. */
function readLive(lines: string[]) {
  const reader = createLogReader({ timeZone: 'UTC', now: () => Date.parse('2024-06-01') })
  const [events, ends] = [[], []]
  for (const line of lines) {
    reader.read(line)
    reader.flush()
    events.push(...structuredClone(reader.take()))
    ends.push(...reader.takeEnds())
  }
  return { events, ends }
}

test.each([
  'cisco-asa.log',
  'cisco-ios.log',
  'meraki.log',
  'aws-vpc.log',
  'sonicwall.log',
  'sophos-firewall.log',
  'juniper-srx.log',
  'zeek-connections.jsonl',
  'suricata-connections.jsonl',
])('%s gives the figures of a connection whose event has been taken', async (name) => {
  const text = readFileSync(`tests/fixtures/logs/${name}`, 'utf8')
  const whole = (await eventsIn(text)).items
  const { events, ends } = readLive(text.trim().split('\n'))
  expect(ends.length).toBeGreaterThan(0)
  for (const end of ends) {
    const { time, client, destination } = end
    expect(events).toContainEqual(expect.objectContaining({ time, client, destination }))
  }
  const timed = whole.filter(({ duration }) => duration !== undefined)
  expect([...events, ...ends].map(({ duration }) => duration)).toEqual(
    expect.arrayContaining(timed.map(({ duration }) => duration)),
  )
})

test('an end that comes before its event is taken is only in that event', () => {
  const reader = createLogReader({ timeZone: 'UTC', now: Date.now })
  readFileSync('tests/fixtures/logs/cisco-asa.log', 'utf8').split('\n', 2).forEach(reader.read)
  expect(reader.take().map(figuresOf)).toMatchObject([{ duration: 65, bytes: 1600 }])
  expect(reader.takeEnds()).toEqual([])
})

test.each([
  ['inside', [0, 1]],
  ['outer', [1, 0]],
])('a connection counts once across NAT if its %s record comes first', async (_, order) => {
  const record = (ends: string) =>
    `date=2024-03-05 time=10:00:00 logid="0000000013" type="traffic" ${ends} dstip=203.0.113.9 dstport=443 proto=6 action="close"`
  const lines = [
    record('srcip=10.0.0.5 srcport=50000 transip=192.0.2.1 transport=61000'),
    record('srcip=192.0.2.1 srcport=61000'),
  ]
  const { items, tally } = await eventsIn(order.map((at) => lines[at]).join('\n'))
  expect(items.map(({ client }) => client)).toEqual(['10.0.0.5'])
  expect(tally).toMatchObject({ events: 1, ignored: 1, rejected: 0 })
})

test.each(['dnsmasq.log', 'unbound.log'])(
  '%s gives the answer to a query that has been taken',
  async (name) => {
    const text = readFileSync(`tests/fixtures/logs/${name}`, 'utf8')
    const codesOf = (events) =>
      events.flatMap(({ client, destination, responseCode }) =>
        responseCode ? `${client} ${destination} ${responseCode}` : [],
      )
    const { events, ends } = readLive(text.trim().split('\n'))
    expect(ends.length).toBeGreaterThan(0)
    expect(codesOf([...events, ...ends]).sort()).toEqual(
      codesOf((await eventsIn(text)).items).sort(),
    )
  },
)

const INNER = {
  asa: 'Mar 05 2024 10:00:00: %ASA-6-302013: Built outbound TCP connection 1 for outside:203.0.113.9/443 (203.0.113.9/443) to inside:10.0.0.5/50000 (198.51.100.2/61000)',
  fortigate:
    'date=2024-03-05 time=10:00:00 logid="0000000013" type="traffic" subtype="forward" srcip=10.0.0.5 srcport=50000 dstip=203.0.113.9 dstport=443 proto=6 action="close" trandisp="snat" transip=198.51.100.2 transport=61000',
}
const OUTER =
  'Mar 05 2024 10:00:01: %ASA-6-302013: Built outbound TCP connection 9 for outside:203.0.113.9/443 (203.0.113.9/443) to inside:198.51.100.2/61000 (198.51.100.2/61000)'

test.each(Object.entries(INNER))(
  'a connection that %s translates counts once',
  async (_, inner) => {
    const clientsOf = async (...lines) =>
      (await eventsIn(lines.join('\n'))).items.map(({ client }) => client)
    expect(await clientsOf(inner, OUTER)).toEqual(['10.0.0.5'])
    expect(await clientsOf(OUTER, inner)).toEqual(['10.0.0.5'])
    expect(await clientsOf(inner, OUTER.replaceAll('61000', '61001'))).toHaveLength(2)
  },
)
