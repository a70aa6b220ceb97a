import fc from 'fast-check'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import { getActivity } from '../../../src/contract/api/activity.ts'
import { listIncidents, setIncidentStates } from '../../../src/contract/api/incidents.ts'
import { addAllowed, addOwnIndicator, removeAllowed } from '../../../src/contract/api/intel.ts'
import { createLabel } from '../../../src/contract/api/labels.ts'
import { getMachine, listMachines } from '../../../src/contract/api/machines.ts'
import { searchEvents, searchTraffic } from '../../../src/contract/api/search.ts'
import { getSummary } from '../../../src/contract/api/summary.ts'
import { msg } from '../../../src/contract/i18n/message.ts'
import { DAY, HOUR } from '../../../src/contract/rules/wall-clock.ts'
import { periodRange } from '../../../src/core/format/periods.ts'
import { isoRange } from '../../../src/core/threats/dashboard/filter.ts'
import { readFilter, selectionOf } from '../../../src/core/threats/incidents/filter.ts'
import { machineQuery } from '../../../src/core/threats/machines/list.ts'
import { adversaryFilter, rowFilter } from '../../../src/core/threats/search/filter.ts'
import { queryOf } from '../../../src/core/threats/search/selection.ts'
import * as paths from '../../../src/core/threats/summary/report.ts'
import { THREAT_DATASETS } from '../../../src/core/threats/timeline/datasets.ts'
import { threatCount, toSeries } from '../../../src/core/threats/timeline/series.ts'
import { incidentsPath as barPath, spanOf } from '../../../src/core/threats/timeline/spans.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query, YEAR_2025 } from '../../support/traffic.ts'

const SEED = 20250305
const START = Date.parse('2025-03-03T00:00:00Z')
const CLIENTS = ['10.0.0.1', '10.0.0.2', '10.0.1.1', '10.0.1.2', '10.0.2.1']
const INDICATORS = {
  'bad.example': 'Malware',
  'control.example': 'C2C',
  'lure.example': 'Phishing',
  'pool.example': 'Mining',
  'mistake.example': 'Malware',
  'rare.example': 'Spam',
  '203.0.113.0/24': 'C2C',
} as const
const CONTACTS = [
  ...['bad', 'www.bad', 'lure', 'pool', 'mistake', 'news'].map((name) => ({
    destination: `${name}.example`,
  })),
  { destination: 'front.example', answers: ['edge.control.example'] },
  { destination: '203.0.113.9', source: 'firewall-log' as const },
]

let server: TestServer
let office: Awaited<ReturnType<typeof createOffice>>
let labelIds: string[]

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0)
const queryIn = (path: string) => path.slice(path.indexOf('?') + 1)

/** The rows that the portal shows at a path. */
async function incidentsAt(path: string) {
  const body = { ...selectionOf(readFilter(queryIn(path))), count_matching: true, items: 100 }
  return (await office.call(listIncidents, { body }))[1]
}

async function machinesAt(path: string) {
  return (await office.call(listMachines, { query: machineQuery(queryIn(path)) }))[1]
}

async function eventsOf(filter) {
  const terms = queryOf(filter, { period: '', labels: [], timeZone: 'UTC' })
  return (await office.call(searchEvents, { query: { ...terms, items: 100 } })).events
}

async function incidentOf(adversary: string) {
  return (await incidentsAt(`?q=${adversary}`))[0]
}

beforeAll(async () => {
  server = await startServer()
  office = await createOffice(server)
  for (const [value, threat_type] of Object.entries(INDICATORS)) {
    await office.call(addOwnIndicator, { body: { indicator: { value, threat_type } } })
  }
  labelIds = []
  for (const name of ['10.0.0.0/24', '10.0.1.0/24']) {
    const label = { name, relevance: 3 - labelIds.length, ranges: [name] }
    labelIds.push((await office.call(createLabel, { body: { label } })).id)
  }
  const event = fc.record({
    contact: fc.constantFrom(...CONTACTS),
    client: fc.constantFrom(...CLIENTS),
    time: fc.integer({ min: START, max: START + 6 * DAY }),
  })
  const events = fc
    .sample(event, { seed: SEED, numRuns: 70, unbiased: true })
    .map(({ contact, ...rest }) => query('', undefined, { ...contact, ...rest }))
  await office.send([
    ...events,
    query('rare.example', '2025-03-03T12:00:00Z', { client: '10.0.2.1' }),
  ])

  const found = { confirmed: false, evidence: { kind: 'test', reason: msg('Found'), facts: {} } }
  await server.services.db.transaction().execute((db) =>
    recordFindings(db, server.services, office.companyId, [
      // One a day, so that every daily bar lies beside an incident that it does not count.
      ...[0, 1, 2, 3, 4, 5].map((day) => ({
        ...found,
        threat: 'Unusual Login' as const,
        adversary: '198.51.100.7',
        time: START + day * DAY + 12 * HOUR,
        events: 0,
      })),
      {
        ...found,
        threat: 'C2C',
        adversary: 'bad.example',
        client: '10.0.1.2',
        collectorId: office.collectorId,
        time: START + 2 * DAY,
        events: 7,
      },
    ]),
  )
  const ids = [(await incidentOf('pool.example')).id]
  await office.call(setIncidentStates, { body: { ids, state: 'muted', reason: 'Known' } })
  await office.call(addAllowed, { body: { entry: { value: 'mistake.example' } } })
})
afterAll(() => server.stop())

async function expectContacts(path: string, figure: number) {
  const rows = await incidentsAt(path)
  expect(sum(rows.map((row) => row.matching_contacts)), path).toBe(figure)
  expect(
    rows.filter((row) => !row.matching_contacts),
    path,
  ).toEqual([])
  return rows
}

async function expectIncidents(path: string, figure: number) {
  expect(await incidentsAt(path), path).toHaveLength(figure)
}

const choice = fc.record({
  first: fc.integer({ min: 3, max: 8 }),
  more: fc.integer({ min: 0, max: 4 }),
  timeZone: fc.constantFrom('UTC', 'Asia/Kathmandu', 'America/New_York'),
  labelled: fc.subarray([0, 1]),
  hidden: fc.subarray(THREAT_DATASETS, { maxLength: 2 }),
})

it('has behind any figure a list that adds up to it', () =>
  fc.assert(
    fc.asyncProperty(choice, async ({ first, more, timeZone, labelled, hidden }) => {
      const period = `2025-03-0${first}/2025-03-0${Math.min(first + more, 9)}`
      const range = periodRange(period, timeZone, 0)
      const labels = labelled.map((index) => labelIds[index])
      const body = { ...isoRange(range), labels }
      const report = { ...(await office.call(getSummary, { body })), range, labels }
      const { totals, all_open_incidents: open } = report

      const rows = await expectContacts(paths.contactsPath(report), totals.threat_contacts)
      const affected = await machinesAt(paths.affectedMachinesPath(report))
      expect(affected).toHaveLength(totals.affected_endpoints)
      const named = rows.flatMap((row) =>
        row.matching_endpoints.map(({ machine_id }) => machine_id),
      )
      expect(affected.map(({ id }) => id)).toEqual(expect.arrayContaining(named))

      await expectIncidents(paths.openIncidentsPath(report), open.total)
      await expectIncidents(paths.outsidePeriodPath(report), report.open_incidents.outside_period)
      if (labels.length > 0)
        await expectIncidents(paths.outsideLabelsPath(report), open.outside_labels)
      for (const [severity, count] of Object.entries(open.severities)) {
        if (count) await expectIncidents(paths.openIncidentsPath(report, { severity }), count)
      }
      for (const [severity, count] of Object.entries(report.incidents.severities)) {
        if (count) await expectIncidents(paths.incidentsPath(report, { severity }), count)
      }
      const logins = report.incidents.types['Unusual Login']
      await expectIncidents(paths.incidentsPath(report, { type: 'Unusual Login' }), logins)
      for (const [type, count] of Object.entries(report.contacts)) {
        if (count) await expectContacts(paths.incidentsPath(report, { type }), count)
      }
      for (const { incident_id: id, contacts } of report.top_adversaries) {
        await expectContacts(paths.incidentsPath(report, { id }), contacts)
      }
      for (const { machine_id: machine, contacts } of report.top_endpoints) {
        for (const row of await expectContacts(
          paths.incidentsPath(report, { machine }),
          contacts,
        )) {
          expect(row).toMatchObject({
            matching_endpoint_count: 1,
            matching_endpoints: [{ machine_id: machine }],
          })
        }
      }

      expect(await machinesAt(paths.openMachinesPath(report))).toHaveLength(
        report.attention.machines,
      )
      for (const { machine, open_incidents } of report.attention.first.filter(
        (one) => one.machine,
      )) {
        await expectIncidents(
          paths.openIncidentsPath(report, { machine: machine.machine_id }),
          open_incidents,
        )
      }

      const { activity } = await office.call(getActivity, { body: { ...body, timezone: timeZone } })
      const series = toSeries(activity, range, timeZone)
      expect(threatCount(series.totals)).toBe(totals.threat_contacts)
      const bars = series.buckets
        .map(({ counts }, index) => ({ index, count: threatCount(counts, hidden) }))
        .filter(({ count }) => count > 0)
      for (const { index, count } of bars.slice(0, 5)) {
        await expectContacts(barPath(spanOf(series, index), hidden, labels), count)
      }
    }),
    { seed: SEED, numRuns: 8, endOnFailure: true },
  ))

it.each(['lure.example', 'control.example', '203.0.113.0/24'])(
  'finds in the traffic every contact with %s',
  async (adversary) => {
    const { contacts, first_contact_at } = await incidentOf(adversary)
    expect(await eventsOf(adversaryFilter(adversary, first_contact_at))).toHaveLength(contacts)
  },
)

it('leads from a sum of a search to its events, without those of subdomains', async () => {
  const filter = { ...YEAR_2025, destination: 'bad.example' }
  const [, rows] = await office.call(searchTraffic, { query: filter })
  expect(new Set(rows.map(({ destination }) => destination)).size).toBe(2)
  for (const row of rows) expect(await eventsOf(rowFilter(filter, row))).toHaveLength(row.events)
})

it.each(['open', 'closed'] as const)(
  'shows an allowed destination as no threat until its entry goes, if its incident was %s',
  async (state) => {
    const { id, contacts, endpoints } = await incidentOf('lure.example')
    await office.call(setIncidentStates, { body: { ids: [id], state } })
    async function shownAsThreat() {
      const summary = await office.call(getSummary, { body: YEAR_2025 })
      const machine = await office.call(getMachine, {
        params: { machineUuid: endpoints[0].machine_id },
      })
      const events = await eventsOf({ ...YEAR_2025, destination: 'lure.example' })
      return {
        counted: summary.contacts.Phishing,
        incidents: summary.incidents.types.Phishing,
        badges: events.filter(({ threat_types }) => threat_types.length > 0).length,
        notified: (await office.notifications()).some(({ incident_id }) => incident_id === id),
        onMachine: !machine.incidents.find((one) => one.id === id).allowed,
      }
    }

    const { entry } = await office.call(addAllowed, { body: { entry: { value: 'lure.example' } } })
    expect(await shownAsThreat()).toEqual({
      counted: 0,
      incidents: 0,
      badges: 0,
      notified: false,
      onMachine: false,
    })
    await office.call(removeAllowed, { params: { entryUuid: entry.id } })
    expect(await shownAsThreat()).toEqual({
      counted: contacts,
      incidents: 1,
      badges: contacts,
      notified: true,
      onMachine: true,
    })
    expect((await incidentOf('lure.example')).state).toBe(state)
  },
)

it('keeps the new reason of an incident that is muted again', async () => {
  const body = {
    ids: [(await incidentOf('pool.example')).id],
    state: 'muted' as const,
    reason: 'Approved',
  }
  expect(await office.call(setIncidentStates, { body })).toEqual({ changed: 1 })
  expect(await office.call(setIncidentStates, { body })).toEqual({ changed: 0 })
  expect((await incidentOf('pool.example')).state_reason).toBe('Approved')
})
