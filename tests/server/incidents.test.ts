import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import type { Finding } from '../../server/src/incidents/finding.ts'
import { recordFindings } from '../../server/src/incidents/record.ts'
import { removeCollector } from '../../server/src/ingest/remove.ts'
import { msg } from '../../src/core/i18n/message.ts'
import {
  commentOnIncident,
  getIncident,
  listIncidentEndpoints,
  listIncidentHistory,
} from '../../src/core/wire/incident-detail.ts'
import {
  countIncidents,
  exportIncidents,
  listIncidents,
  setIncidentStates,
} from '../../src/core/wire/incidents.ts'
import { createLabel } from '../../src/core/wire/labels.ts'
import { markNotifications } from '../../src/core/wire/notifications.ts'
import { startServer, type TestServer } from '../support/server.ts'
import { createOffice, query } from '../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const DESK = { client: '10.0.1.7', clientName: 'reception' }

async function infectedOffice() {
  const office = await createOffice(server)
  const list = await office.upload('indicators', 'bad.example\n')
  await office.send([
    query('bad.example', '2025-03-03T10:00:00Z'),
    query('www.bad.example', '2025-03-07T10:00:00Z', DESK),
    query('bad.example', '2025-03-07T11:00:00Z', DESK),
    query('c2c.sonde.test'),
  ])
  const incidents = async (body = {}) => (await office.call(listIncidents, { body }))[1]
  const { id } = (await incidents())[0]!
  return {
    ...office,
    list,
    incidents,
    id,
    params: { incidentUuid: id },
    move: (state, reason?, ids = [id]) =>
      office.call(setIncidentStates, { body: { ids, state, reason } }),
    record: (finding: Partial<Finding>) =>
      server.services.db.transaction().execute((db) =>
        recordFindings(db, server.services, office.companyId, [
          {
            threat: 'Unusual Login',
            adversary: '203.0.113.5',
            time: Date.parse('2025-03-08T00:00:00Z'),
            events: 1,
            confirmed: false,
            evidence: { kind: 'test', reason: msg('Seen at 10.0.1.7'), facts: { at: '10.0.1.7' } },
            ...finding,
          },
        ]),
      ),
  }
}

describe('an incident', () => {
  it('groups the contacts with an adversary and says why', async () => {
    const office = await infectedOffice()
    const { incident, evidence, timeline } = await office.call(getIncident, {
      params: office.params,
      query: { timezone: 'UTC' },
    })
    expect(incident).toMatchObject({
      adversary: 'bad.example',
      severity: 'high',
      contacts: 3,
      first_contact_at: '2025-03-03T10:00:00.000Z',
      last_contact_at: '2025-03-07T11:00:00.000Z',
      endpoints: [{ client: DESK.client, name: 'reception', contacts: 2 }, { client: '10.0.0.1' }],
    })
    expect(evidence[0]?.reason).toBe('bad.example is listed in indicators.txt')
    expect(timeline.map(({ count }) => count).filter(Boolean)).toEqual([1, 2])
    const own = await office.call(getIncident, { params: office.params, query: {} })
    expect(own.incident).toEqual(incident)
    expect(await office.call(countIncidents, { body: {} })).toMatchObject({
      total: 2,
      severities: { high: 1, informational: 1, low: 0 },
    })
  })

  it('takes its severity from its most relevant endpoint', async () => {
    const office = await infectedOffice()
    for (const [name, relevance, range, severity] of [
      ['Guests', 1, '10.0.1.0/24', 'high'],
      ['All', 1, '10.0.0.0/8', 'medium'],
      ['Finance', 3, '10.0.1.7', 'critical'],
    ] as const) {
      await office.call(createLabel, { body: { label: { name, relevance, ranges: [range] } } })
      expect(await office.incidents()).toMatchObject([{ severity }, { severity: 'informational' }])
    }
  })

  it('is reopened by a new contact when closed, but not when muted', async () => {
    const office = await infectedOffice()
    const contact = async () => {
      await office.call(markNotifications, { body: { read: true } })
      await office.send([query('bad.example', '2025-03-09T10:00:00Z')])
      return [(await office.incidents())[0]?.state, (await office.notifications())[0]?.read]
    }
    await office.move('closed')
    expect(await contact()).toEqual(['open', false])
    await expect(office.move('muted', ' ')).rejects.toThrow('Give a reason')
    await office.move('muted', 'A sandbox')
    expect(await contact()).toEqual(['muted', true])
    await office.call(commentOnIncident, { params: office.params, body: { text: 'Checked' } })
    const [, history] = await office.call(listIncidentHistory, { params: office.params, query: {} })
    expect(history.map(({ action, text }) => text ?? action)).toEqual([
      'Checked',
      'A sandbox',
      'reopened',
      'closed',
      'opened',
    ])
  })

  it('cannot be changed by another company', async () => {
    const [office, other] = [await infectedOffice(), await infectedOffice()]
    for (const id of [office.id, 'none']) {
      await expect(other.move('closed', undefined, [other.id, id])).rejects.toThrow(
        'could not find',
      )
    }
    expect(await other.incidents({ states: ['closed'] })).toEqual([])
  })

  it('follows the removal of its contacts, and keeps its state', async () => {
    const office = await infectedOffice()
    const collectorId = await office.addCollector()
    await office.send([query('bad.example', '2025-04-01T10:00:00Z')], { collectorId })
    await office.move('closed')
    await removeCollector(server.services, office.companyId, office.collectorId)
    expect(await office.incidents()).toMatchObject([
      {
        id: office.id,
        state: 'closed',
        contacts: 1,
        endpoint_count: 1,
        first_contact_at: '2025-04-01T10:00:00.000Z',
      },
    ])
    await removeCollector(server.services, office.companyId, office.list.id)
    expect([await office.incidents(), await office.notifications()]).toEqual([[], []])
  })

  it('is counted in the activity, though a sign-in is no contact', async () => {
    const office = await infectedOffice()
    expect(await office.record({})).toMatchObject([{ change: 'opened' }])
    expect(await office.record({})).toEqual([])
    expect(await office.totals()).toMatchObject({ Incidents: 3, TotalThreats: 4 })
    expect((await office.notifications())[0]).toMatchObject({
      threat_type: 'Unusual Login',
      client: null,
    })
  })
})

describe('the list of incidents', () => {
  it('is filtered', async () => {
    const office = await infectedOffice()
    const label = await office.call(createLabel, {
      body: { label: { name: 'Desk', relevance: 2, ranges: [DESK.client] } },
    })
    const midweek = { from: '2025-03-05T00:00:00Z', to: '2025-03-06T00:00:00Z' }
    const [bad, test] = [['bad.example'], ['c2c.sonde.test']]
    for (const [filters, adversaries] of [
      [{ types: ['C2C'] }, test],
      [{ severities: ['high'] }, bad],
      [{ labels: [label.id] }, bad],
      [{ client: 'RECEP' }, bad],
      [{ client: '10.0.1.0/24' }, bad],
      [{ client: '10.0.1.0/99' }, []],
      [{ client: DESK.client, to: midweek.to }, []],
      [{ text: 'bad[.]ex' }, bad],
      [{ text: '%' }, []],
      [midweek, test],
      [{ from: midweek.from, range_of: 'first_contact' }, test],
      [{ items: 1, page: 2 }, test],
    ]) {
      const found = await office.incidents(filters)
      expect(
        found.map(({ adversary }) => adversary),
        JSON.stringify(filters),
      ).toEqual(adversaries)
    }
  })

  it('is exported with no formula or link', async () => {
    const office = await infectedOffice()
    await office.move('muted', '=1+1,"x"\n@y')
    const { csv } = await office.call(exportIncidents, { body: { states: ['muted'] } })
    expect(parse(csv, { bom: true, columns: true })).toMatchObject([
      {
        adversary: 'bad[.]example',
        reason: `'=1+1,"x"\n@y`,
        endpoints: 'reception (10.0.1.7), 10.0.0.1',
      },
    ])
  })

  it('names no machine on the Free tier', async () => {
    const office = await infectedOffice()
    await office.record({
      ...DESK,
      threat: 'Network Scan',
      adversary: DESK.client,
      collectorId: office.collectorId,
    })
    await server.services.db
      .updateTable('companies')
      .set({ billing_tier: 0 })
      .where('id', '=', office.companyId)
      .execute()
    const incidents = await office.incidents()
    expect(incidents).toHaveLength(3)
    const replies = await Promise.all([
      office.notifications(),
      office.call(exportIncidents, { body: {} }),
      ...incidents.map(({ id }) =>
        office.call(getIncident, { params: { incidentUuid: id }, query: {} }),
      ),
    ])
    expect(JSON.stringify([incidents, replies])).not.toMatch(/reception|10\.0\.[01]/)
    expect(await office.incidents({ text: '10.0' })).toEqual([])
    await expect(office.incidents({ client: DESK.client })).rejects.toThrow('endpoint detail')
    await expect(
      office.call(listIncidentEndpoints, { params: office.params, query: {} }),
    ).rejects.toThrow('endpoint detail')
  })
})
