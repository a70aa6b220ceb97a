import { sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { perform } from '../../../../server/src/app/commands/perform.ts'
import { DETECTORS } from '../../../../server/src/detection/detectors/detectors.ts'
import { recordSignal } from '../../../../server/src/detection/findings/record-signal.ts'
import { signalOf } from '../../../../server/src/detection/leads/key.ts'
import { takeArrivals } from '../../../../server/src/detection/run/judge-company.ts'
import type { Detector } from '../../../../server/src/detection/signals/detector.ts'
import { recordFindings } from '../../../../server/src/incidents/store/record.ts'
import { removeCollector } from '../../../../server/src/pipeline/erasure/remove.ts'
import { matchPast } from '../../../../server/src/pipeline/past/match-past.ts'
import { withLongLock } from '../../../../server/src/tenancy/companies/long-lock.ts'
import { commentOnIncident } from '../../../../src/contract/api/incident-detail.ts'
import { addAllowed, removeAllowed } from '../../../../src/contract/api/intel.ts'
import { dismissLead, promoteLead } from '../../../../src/contract/api/leads.ts'
import { deleteUpload } from '../../../../src/contract/api/uploads.ts'
import { DAY, HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { judgeStored } from '../../../support/judge-stored.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { createOffice, query } from '../../../support/traffic.ts'

// A point for each contact, less 25 for each other machine at the same destination if that is
// crowd.example, so that these tests do not depend on how the real ones are tuned.
const counting: Detector = {
  name: 'beaconing',
  needs: sql`count(*) > 0`,
  async detect(window) {
    const rows = await window.query(sql<Record<string, never>>`
        select machine_id, target, max(client) as client, min(time) as first, max(time) as last,
          count(*)::int as points, bool_and(is_dns) as is_dns
        from ${window.traffic} where target <> 'busy.example'
          and (target <> 'echo.example' or not is_dns
            or not exists (select 1 from ${window.traffic} where not is_dns))
        group by all
      `)
    const crowd = rows.filter(({ target }) => target === 'crowd.example').length - 1
    const history = await window.history(rows.map(({ target }) => target))
    return rows.map(({ machine_id, target, client, first, last, points, is_dns }) => ({
      detector: 'beaconing',
      threat: 'C2C',
      machineId: machine_id,
      adversary: target,
      client,
      first,
      last,
      selection: { targets: [target], isDns: target === 'echo.example' ? is_dns : undefined },
      reasons: [
        { points: points - (target === 'crowd.example' ? 25 * crowd : 0), text: { id: 'Counted' } },
      ],
      facts: { earlier_machines: history.get(target)?.machines ?? 0 },
    }))
  },
}

const MIDNIGHT = Date.parse('2025-03-06T00:00:00Z')
const HOST = 'controller.example'

// Test files share their modules, so the real ones are put back.
beforeAll(() => {
  const real = DETECTORS.splice(0, Infinity, counting)
  return () => void DETECTORS.splice(0, Infinity, ...real)
})

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const beats = (count: number, start = MIDNIGHT - HOUR, rest = {}, pause = 60_000) =>
  Array.from({ length: count }, (_, n) =>
    query(HOST, new Date(start + n * pause).toISOString(), rest),
  )

async function newOffice() {
  const office = await createOffice(server)
  const rows = (
    table: 'allowed_entries' | 'contacts' | 'incidents' | 'leads' | 'unjudged_windows',
  ) =>
    server.services.db
      .selectFrom(table)
      .selectAll()
      .where('company_id', '=', office.companyId)
      .execute()
  async function judged() {
    await judgeStored(server.services, office.companyId)
    return rows('incidents')
  }
  const detect = (...flags: string[]) =>
    perform(server.services, { name: 'detect', args: [String(office.companyId), ...flags] })
  return { ...office, rows, judged, detect }
}

test('judges live traffic by itself, across a restart', async () => {
  const office = await newOffice()
  await office.send(beats(100))
  await server.restart()
  await expect
    .poll(() => office.rows('incidents'), { timeout: 60_000 })
    .toMatchObject([{ adversary: HOST, confirmed: false, contacts: 100 }])
  expect((await office.rows('contacts'))[0]).toMatchObject({
    evidence: { kind: 'beaconing', score: 100, reasons: [{ points: 100 }] },
  })
}, 90_000)

test('counts each contact once, whatever the collectors, cuts and order', async () => {
  const office = await newOffice()
  const other = await office.addCollector()
  const events = beats(300, MIDNIGHT - HOUR, {}, 7 * 60_000)
  for (const rest of [2, 0, 1]) {
    const part = events.filter((_, n) => n % 3 === rest)
    await office.send(part.slice(50))
    await office.judged()
    await office.send(part.slice(0, 50), { collectorId: other })
    await office.judged()
  }
  expect(await office.detect('--from', '2025-03-01', '--to', '2025-03-09')).toMatch(/: 0\.$/)
  expect(await office.judged()).toMatchObject([
    { contacts: 300, first_at: new Date(events[0]!.time), last_at: new Date(events[299]!.time) },
  ])
  expect((await office.totals()).C2C).toBe(300)
  expect(await office.rows('leads')).toEqual([])
})

test('keeps a weak signal as a lead, which can be turned into findings', async () => {
  const office = await newOffice()
  await office.send([
    ...beats(1, MIDNIGHT - 9 * DAY, { client: '10.0.0.2', destination: `www.${HOST}` }),
    ...beats(40),
  ])
  expect(await office.judged()).toEqual([])
  const [lead] = await office.rows('leads')
  expect(lead).toMatchObject({ score: 40, signal: { facts: { earlier_machines: 1 } } })
  const promote = () => recordSignal(server.services, office.companyId, signalOf(lead as never))
  expect([await promote(), await promote()]).toEqual([40, 0])
})

test('reopens a closed incident only for later traffic', async () => {
  const office = await newOffice()
  await office.send(beats(80))
  await office.judged()
  await sql`
    update incidents set state = 'closed', closed_at = ${new Date(MIDNIGHT + 2 * HOUR)}
    where company_id = ${office.companyId}
  `.execute(server.services.db)
  await office.send(beats(10, MIDNIGHT + HOUR))
  expect(await office.judged()).toMatchObject([{ state: 'closed', contacts: 90 }])
  await office.send(beats(1, MIDNIGHT + 3 * HOUR))
  expect(await office.judged()).toMatchObject([{ state: 'open', contacts: 91 }])
})

test("does not double an indicator's contacts, listed before or after", async () => {
  const office = await newOffice()
  await office.send(beats(80))
  await office.judged()
  await office.upload('indicators', `${HOST}\n`, { threat_type: 'C2C' })
  await matchPast(server.services, office.companyId)
  await office.send(beats(10, MIDNIGHT + HOUR))
  expect(await office.judged()).toMatchObject([{ confirmed: true, contacts: 90 }])
})

test('does not double a finding of 0.1.0', async () => {
  const office = await newOffice()
  const events = beats(80)
  const finding = {
    ...events[49]!,
    threat: 'C2C' as const,
    adversary: HOST,
    collectorId: office.collectorId,
    events: 50,
    confirmed: false,
    evidence: { kind: 'beaconing', reason: { id: 'Regular' }, facts: {} },
  }
  await server.services.db
    .transaction()
    .execute((db) => recordFindings(db, server.services, office.companyId, [finding]))
  await office.send(events)
  expect(await office.judged()).toMatchObject([{ contacts: 80 }])
})

test("moves an address's contacts to the name that a later log gives it", async () => {
  const office = await newOffice()
  await office.send(beats(80, MIDNIGHT, { source: 'netflow', destination: '203.0.113.9' }))
  expect(await office.judged()).toMatchObject([{ adversary: '203.0.113.9' }])
  await office.send(beats(1, MIDNIGHT - 1000, { answers: ['203.0.113.9'] }))
  expect(await office.judged()).toMatchObject([{ adversary: HOST, contacts: 81 }])
})

const flowsTo = (destination: string) => ({ source: 'netflow', destination })
const naming = (destination: string, answers: string[], time = MIDNIGHT + HOUR) =>
  beats(1, time, { destination, answers })

test('withdraws what stood against an address once a later log names it', async () => {
  const office = await newOffice()
  await office.send([
    ...beats(80, MIDNIGHT, flowsTo('203.0.113.1')),
    ...beats(40, MIDNIGHT, flowsTo('203.0.113.2')),
    ...beats(40, MIDNIGHT, flowsTo('203.0.113.3')),
    ...beats(80, MIDNIGHT, flowsTo('203.0.113.4')),
  ])
  expect(await office.judged()).toHaveLength(2)
  expect(await office.rows('leads')).toHaveLength(2)
  await office.send([
    ...naming('busy.example', ['203.0.113.1', '203.0.113.2']),
    ...naming(HOST, ['203.0.113.3']),
  ])
  expect(await office.judged()).toMatchObject([{ adversary: '203.0.113.4', contacts: 80 }])
  expect(await office.rows('leads')).toMatchObject([{ adversary: HOST, score: 41 }])
  expect((await office.totals()).C2C).toBe(80)
})

test("a name withdraws nothing promoted, no indicator's finding and none of 0.1.0", async () => {
  const office = await newOffice()
  const addresses = ['203.0.113.1', '203.0.113.2', '203.0.113.3']
  await office.send(beats(40, MIDNIGHT, flowsTo('203.0.113.1')))
  await office.judged()
  const [lead] = await office.rows('leads')
  await office.call(promoteLead, { params: { leadUuid: lead!.id } })
  const events = addresses.slice(1).flatMap((address) => beats(1, MIDNIGHT, flowsTo(address)))
  const findings = events.map((event, n) => ({
    ...event,
    threat: 'C2C' as const,
    adversary: event.destination,
    collectorId: office.collectorId,
    events: 1,
    confirmed: n === 0,
    evidence: { kind: n === 0 ? 'indicator' : 'beaconing', reason: { id: 'Seen' }, facts: {} },
  }))
  await server.services.db
    .transaction()
    .execute((db) => recordFindings(db, server.services, office.companyId, findings))
  await office.send([...events, ...naming('busy.example', addresses)])
  expect((await office.judged()).map(({ adversary }) => adversary).sort()).toEqual(addresses)
  expect(await office.rows('leads')).toMatchObject([{ promoted: true }])
})

describe('when other machines turn out to use a destination', () => {
  const own = (count: number, start = MIDNIGHT) =>
    beats(count, start, { destination: 'crowd.example' })
  const others = (count: number, start = MIDNIGHT) =>
    Array.from({ length: count }, (_, n) => ({ ...own(1, start)[0]!, client: `10.9.0.${n + 1}` }))
  const logOf = (events) =>
    `time,client,query\n${events.map((one) => `${one.time},${one.client},${one.destination}\n`).join('')}`

  test('uploads end as one log of them all would, over several windows', async () => {
    const days = [0, 1, 2].map((day) => MIDNIGHT + day * DAY)
    const logs = [days.flatMap((day) => own(40, day)), days.flatMap((day) => others(1, day))]
    const [whole, inParts] = [await newOffice(), await newOffice()]
    await whole.upload('log', logOf(logs.flat()))
    await inParts.upload('log', logOf(logs[0]))
    expect(await inParts.rows('incidents')).toMatchObject([{ contacts: 120 }])
    await inParts.upload('log', logOf(logs[1]))
    for (const office of [whole, inParts]) {
      expect(await office.rows('incidents')).toEqual([])
      expect(await office.rows('leads')).toMatchObject([{ adversary: 'crowd.example', score: 55 }])
      expect((await office.totals()).C2C).toBe(0)
    }
    await inParts.upload('log', logOf(days.flatMap((day) => others(3, day))))
    expect(await inParts.rows('leads')).toEqual([])
  })

  test('a live incident stays until it is not even a lead', async () => {
    const office = await newOffice()
    await office.send(own(80))
    const [incident] = await office.judged()
    await office.send(others(2))
    expect(await office.judged()).toMatchObject([{ id: incident!.id, contacts: 80 }])
    await office.send(others(3))
    expect(await office.judged()).toEqual([])
  })

  test('a live incident stays as long, though leads like it are dismissed', async () => {
    const office = await newOffice()
    await office.send(own(40).map((event) => ({ ...event, client: '10.0.0.2' })))
    await office.judged()
    const params = { leadUuid: (await office.rows('leads'))[0]!.id }
    await office.call(dismissLead, { params, body: { scope: 'all' } })
    await office.send(own(100, MIDNIGHT + HOUR))
    const [incident] = await office.judged()
    await office.send(others(1, MIDNIGHT + 3 * HOUR))
    expect(await office.judged()).toMatchObject([{ id: incident!.id }])
    await office.send(others(3, MIDNIGHT + 3 * HOUR))
    expect(await office.judged()).toEqual([])
  })

  test('erasing the upload that outweighed an incident brings it back', async () => {
    const office = await newOffice()
    await office.upload('log', logOf(own(80)))
    const { id } = await office.upload('log', logOf(others(3, MIDNIGHT + 5 * HOUR)))
    expect(await office.judged()).toEqual([])
    await office.call(deleteUpload, { params: { uuid: id } })
    await expect.poll(office.judged, { timeout: 20_000 }).toMatchObject([{ contacts: 80 }])
  })

  test('an upload of earlier days becomes the history of later ones', async () => {
    const office = await newOffice()
    await office.upload('log', logOf(own(40)))
    await office.upload('log', logOf(others(2, MIDNIGHT - 9 * DAY)))
    await office.judged()
    expect(await office.rows('leads')).toMatchObject([
      { signal: { facts: { earlier_machines: 2 } } },
    ])
  })

  test('an incident that a person has written in stays', async () => {
    const office = await newOffice()
    await office.send(own(80))
    const params = { incidentUuid: (await office.judged())[0]!.id }
    await office.call(commentOnIncident, { params, body: { text: 'Looking' } })
    await office.send(others(5))
    expect(await office.judged()).toMatchObject([{ state: 'open', contacts: 80 }])
  })
})

test('keeps an incident that another window still sees without the name', async () => {
  const office = await newOffice()
  await office.send([
    ...naming('busy.example', ['203.0.113.1'], MIDNIGHT - HOUR),
    ...beats(80, MIDNIGHT, flowsTo('203.0.113.1')),
    ...beats(1, MIDNIGHT + DAY),
  ])
  const [incident] = await office.judged()
  await office.detect('--from', '2025-03-01', '--to', '2025-03-09')
  expect(await office.judged()).toMatchObject([{ id: incident!.id, contacts: 80 }])
})

test('shows the evidence of all the contacts after a late log fills a gap', async () => {
  const office = await newOffice()
  // The next day's window sees fewer of them, with the same score.
  const events = beats(170, MIDNIGHT - HOUR / 2)
  await office.send([
    ...events.slice(0, 60),
    ...events.slice(114),
    ...beats(1, MIDNIGHT + DAY, { destination: 'busy.example' }),
  ])
  await office.judged()
  await office.send(events.slice(60, 114))
  expect(await office.judged()).toMatchObject([{ contacts: 170 }])
  const latest = (await office.rows('contacts')).find(({ at }) => +at === events[169]!.time)
  expect(latest).toMatchObject({ evidence: { score: 100, reasons: [{ points: 170 }] } })
})

test.each([0, 1])('counts a look-up and its connection once, with log %i first', async (first) => {
  const office = await newOffice()
  const logs = [
    beats(80, MIDNIGHT, { destination: 'echo.example', answers: ['203.0.113.9'] }, 600_000),
    beats(80, MIDNIGHT + 50, flowsTo('203.0.113.9'), 600_000),
  ]
  await office.send(logs[first]!)
  await office.judged()
  await office.send(logs[1 - first]!)
  expect(await office.judged()).toMatchObject([{ adversary: 'echo.example', contacts: 80 }])
})

test.each([0, 1])('counts them once from two collectors, and without log %i', async (first) => {
  const office = await newOffice()
  const collectorId = await office.addCollector()
  const named = { destination: 'echo.example', destinationAddress: '203.0.113.9' }
  const logs = [
    beats(80, MIDNIGHT, { destination: 'echo.example', answers: ['203.0.113.9'] }, 600_000),
    beats(80, MIDNIGHT + 50, { ...flowsTo('203.0.113.9'), ...named }, 600_000),
  ]
  const once = [{ adversary: 'echo.example', contacts: 80 }]
  await office.send(logs[first]!, { collectorId })
  await office.judged()
  await office.send(logs[1 - first]!)
  expect(await office.judged()).toMatchObject(once)
  await removeCollector(server.services, office.companyId, collectorId)
  expect(await office.judged()).toMatchObject(once)
})

test('erasing a collector removes what rested on it, and no more', async () => {
  const office = await newOffice()
  const collectorId = await office.addCollector()
  const alone = { destination: 'alone.example' }
  await office.send([...beats(40), ...beats(75, MIDNIGHT, alone)])
  await office.send([...beats(40, MIDNIGHT), ...beats(5, MIDNIGHT, alone)], { collectorId })
  expect(await office.judged()).toHaveLength(2)
  await removeCollector(server.services, office.companyId, collectorId)
  expect(await office.judged()).toMatchObject([{ adversary: 'alone.example', contacts: 75 }])
  expect(await office.rows('leads')).toMatchObject([{ adversary: HOST, score: 40 }])
})

test('finds nothing at an allowed destination, until its entry is removed', async () => {
  const office = await newOffice()
  const { entry } = await office.call(addAllowed, { body: { entry: { value: HOST } } })
  await office.send(beats(80))
  expect(await office.judged()).toEqual([])
  await office.call(removeAllowed, { params: { entryUuid: entry.id } })
  expect(await office.judged()).toMatchObject([{ adversary: HOST, contacts: 80 }])
})

test('keeps a lead while its destination is allowed, for when it no longer is', async () => {
  const office = await newOffice()
  await office.send(beats(40, MIDNIGHT))
  await office.judged()
  await office.call(addAllowed, { body: { entry: { value: HOST } } })
  await office.send(beats(1, MIDNIGHT + HOUR))
  await office.judged()
  const [entry] = await office.rows('allowed_entries')
  await office.call(removeAllowed, { params: { entryUuid: entry!.id } })
  expect(await office.rows('leads')).toMatchObject([{ adversary: HOST, score: 40 }])
})

test('has judged an upload when it is done', async () => {
  const office = await newOffice()
  const lines = beats(80).map(
    ({ time }) =>
      `${time / 1000}.000 5 10.0.0.1 TCP_MISS/200 90 GET http://${HOST}/ - HIER_DIRECT/203.0.113.9 text/html\n`,
  )
  await office.upload('log', lines.slice(0, 40).join(''))
  await office.upload('log', lines.slice(40).join(''))
  expect(await office.rows('incidents')).toMatchObject([{ adversary: HOST, contacts: 80 }])
})

test("puts off a busy company's window until its last hours show something", async () => {
  const office = await newOffice()
  await office.send(beats(21_000, MIDNIGHT, { destination: 'busy.example' }, 1000))
  await office.judged()
  const isDueAfter = async (events: ReturnType<typeof beats>) => {
    let due: unknown
    await withLongLock(server.services, 'judging', office.companyId, undefined, async () => {
      await office.send(events)
      await takeArrivals(server.services, office.companyId)
      const { rows } = await sql`
        select due_at <= now() as due from unjudged_windows where company_id = ${office.companyId}
      `.execute(server.services.db)
      due = rows
    })
    return due
  }
  expect(await isDueAfter(beats(10, MIDNIGHT + 8 * HOUR))).toEqual([{ due: false }])
  expect(await isDueAfter(beats(70, MIDNIGHT + 8.5 * HOUR, {}, 1000))).toEqual([{ due: true }])
  expect(await office.judged()).toMatchObject([{ contacts: 80 }])
  await isDueAfter(beats(1, MIDNIGHT + 9 * HOUR))
  expect(await office.rows('incidents')).toMatchObject([{ contacts: 81 }])
})

test('the command judges the past, and names a bad date', async () => {
  const office = await newOffice()
  await withLongLock(server.services, 'judging', office.companyId, undefined, async () => {
    await office.send(beats(80))
    await sql`
      update event_spans set unjudged_from = null, unjudged_to = null, unjudged_since = null
      where company_id = ${office.companyId}
    `.execute(server.services.db)
  })
  await expect(office.detect('--from', '2025-02-30')).rejects.toThrow('--from must be a date')
  expect(await office.detect('--to', '2025-01-31')).toContain('no traffic')
  expect(await office.detect('--to', '2025-03-31')).toMatch(/: 80\.$/)
  expect(await office.rows('incidents')).toMatchObject([{ found_afterwards: true }])
})
