import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import { previousRange } from '../../../server/src/reports/summary/previous-range.ts'
import { getActivity } from '../../../src/contract/api/activity.ts'
import { listIncidents, setIncidentStates } from '../../../src/contract/api/incidents.ts'
import { createLabel } from '../../../src/contract/api/labels.ts'
import { getSummary } from '../../../src/contract/api/summary.ts'
import { msg } from '../../../src/contract/i18n/message.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const DESK = { client: '10.0.1.7', clientName: 'reception' }
const PERIOD = { from: '2025-03-05T00:00:00Z', to: '2025-03-08T00:00:00Z' }

async function infectedOffice() {
  const office = await createOffice(server)
  await office.upload('indicators', 'bad.example\nold.example\n')
  await office.send([
    query('old.example', '2025-03-03T10:00:00Z'),
    query('bad.example', '2025-03-04T23:59:59Z'),
    query('bad.example', PERIOD.from),
    query('www.bad.example', '2025-03-07T10:00:00Z', DESK),
    query('bad.example', '2025-03-07T11:00:00Z', DESK),
    query('c2c.sonde.test'),
    query('www.example.com'),
    query('old.example', PERIOD.to),
  ])
  const summary = (body = {}) => office.call(getSummary, { body: { ...PERIOD, ...body } })
  const incidents = async (body = {}) =>
    (await office.call(listIncidents, { body: { ...PERIOD, ...body } }))[1]
  return { ...office, summary, incidents }
}

describe('the summary', () => {
  /** For the tests that change nothing. */
  let shared: Awaited<ReturnType<typeof infectedOffice>>
  beforeAll(async () => void (shared = await infectedOffice()))

  it('counts a period and the one before, and ranks endpoints and adversaries', async () => {
    expect(await shared.summary()).toMatchObject({
      totals: { events: 5, threat_contacts: 4, affected_endpoints: 2 },
      previous: { events: 2, threat_contacts: 2, affected_endpoints: 1 },
      open_incidents: { total: 2, severities: { high: 1, informational: 1 }, outside_period: 1 },
      top_endpoints: [
        { client: '10.0.0.1', name: null, contacts: 2 },
        { client: DESK.client, name: 'reception', contacts: 2 },
      ],
      top_adversaries: [
        { adversary: 'bad.example', threat_type: 'Malware', contacts: 3 },
        { adversary: 'c2c.sonde.test', threat_type: 'C2C', contacts: 1 },
      ],
      latest_event_at: '2025-03-08T00:00:00.000Z',
    })
  })

  it('agrees with the activity call and the incident list, with and without a label', async () => {
    const office = await infectedOffice()
    const label = await office.call(createLabel, {
      body: { label: { name: 'Desk', relevance: 2, ranges: [DESK.client] } },
    })
    const ids = (await office.incidents({ types: ['C2C'] })).map(({ id }) => id)
    await office.call(setIncidentStates, { body: { ids, state: 'closed' } })

    for (const labels of [[], [label.id]]) {
      const { totals, contacts, incidents, open_incidents } = await office.summary({ labels })
      const { activity } = await office.call(getActivity, {
        body: { ...PERIOD, timezone: 'Asia/Kolkata', labels },
      })
      const counted = { ...contacts, All: totals.events, TotalThreats: totals.threat_contacts }
      for (const [series, count] of Object.entries(counted)) {
        expect(activity.reduce((sum, { distribution }) => sum + distribution[series], 0)).toBe(
          count,
        )
      }
      const listed = (filters) => office.incidents({ labels, ...filters })
      expect(incidents.total).toBe(labels.length ? 1 : 2)
      expect(await listed({})).toHaveLength(incidents.total)
      expect(await listed({ states: ['open'] })).toHaveLength(open_incidents.total)
      for (const [type, count] of Object.entries(incidents.types)) {
        expect(await listed({ types: [type] })).toHaveLength(count)
      }
      for (const [severity, count] of Object.entries(incidents.severities)) {
        expect(await listed({ severities: [severity] })).toHaveLength(count)
      }
    }
  })

  it('names no machine on the Free tier', async () => {
    const office = await infectedOffice()
    await server.services.db.transaction().execute((db) =>
      recordFindings(db, server.services, office.companyId, [
        {
          ...DESK,
          threat: 'Network Scan',
          adversary: DESK.client,
          collectorId: office.collectorId,
          time: Date.parse(PERIOD.from),
          events: 50,
          confirmed: false,
          evidence: { kind: 'test', reason: msg('A scan'), facts: {} },
        },
      ]),
    )
    await server.services.db
      .updateTable('companies')
      .set({ billing_tier: 0 })
      .where('id', '=', office.companyId)
      .execute()
    const summary = await office.summary()
    expect(summary.top_endpoints).toBeNull()
    expect(summary.attention.machines).toBeNull()
    expect(summary.attention.first.map(({ machine }) => machine)).toEqual([null, null, null, null])
    expect(summary.top_adversaries[0]?.adversary).toBe('One of your machines')
    expect(JSON.stringify(summary)).not.toMatch(/10\.0\.\d\.|reception/)
  })

  it('refuses a backwards period and an unknown label', async () => {
    await expect(shared.summary({ to: PERIOD.from })).rejects.toMatchObject({ status: 422 })
    await expect(shared.summary({ labels: ['none'] })).rejects.toMatchObject({ status: 422 })
  })

  it('compares a period under way with the same part of the one before', () => {
    const at = (time) => Date.parse(`2025-03-${time}:00Z`)
    expect(previousRange({ from: at('05T00:00'), to: at('06T00:00') }, at('05T09:05'))).toEqual({
      from: at('04T00:00'),
      to: at('04T09:15'),
    })
  })
})
