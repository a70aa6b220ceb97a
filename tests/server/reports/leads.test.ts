import { afterAll, beforeAll, expect, it } from 'vitest'
import { applyDecisions } from '../../../server/src/detection/leads/decisions.ts'
import { MAX_LEADS, storeLeads, withMachineIds } from '../../../server/src/detection/leads/store.ts'
import { removeCollector } from '../../../server/src/pipeline/erasure/remove.ts'
import { removeOld } from '../../../server/src/pipeline/retention/remove-old.ts'
import { forCompany } from '../../../server/src/tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../../server/src/tenancy/companies/lock.ts'
import { getIncidentTraffic } from '../../../src/contract/api/incident-traffic.ts'
import { addAllowed, removeAllowed } from '../../../src/contract/api/intel.ts'
import {
  dismissLead,
  listLeads,
  promoteLead,
  restoreLead,
} from '../../../src/contract/api/leads.ts'
import { searchEvents } from '../../../src/contract/api/search.ts'
import { createSite, moveToSite } from '../../../src/contract/api/sites.ts'
import { msg } from '../../../src/contract/i18n/message.ts'
import { judgeStored } from '../../support/judge-stored.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server?.stop())

const at = (clock) => `2025-03-05T${clock}:00.000Z`
const ODD = 'odd.example'

async function company() {
  const office = await createOffice(server)
  const db = forCompany(server.services.db, office.companyId)
  await office.send([
    query(ODD, at('09:00')),
    query(ODD, at('10:00')),
    query('other.example', at('09:30')),
    query(ODD, at('09:00'), { client: '10.0.0.2' }),
  ])
  const signal = (points, more = {}) => ({
    detector: 'beaconing' as const,
    threat: 'C2C' as const,
    adversary: ODD,
    client: '10.0.0.1',
    first: Date.parse(at('09:00')),
    last: Date.parse(at('10:00')),
    selection: { targets: [more['adversary'] ?? ODD] },
    reasons: [{ points, text: msg('It calls {name} on a timer', { name: ODD }) }],
    facts: { contacts: 2 },
    isIncident: points >= 70,
    collectorIds: [office.collectorId],
    ...more,
  })
  const decided = async (...signals) => applyDecisions(db, await withMachineIds(db, signals))
  const list = async (filter = {}) => (await office.call(listLeads, { query: filter }))[1]
  return {
    ...office,
    db,
    signal,
    decided,
    list,
    shown: async (filter?) =>
      (await list(filter)).map((one) => `${one.machine_name ?? one.client} ${one.score}`),
    async store(...signals) {
      const kept = await decided(...signals)
      await withCompanyLock(db, office.companyId, (locked) => storeLeads(locked, kept))
    },
    act: (endpoint, { id }, body?) => office.call(endpoint, { params: { leadUuid: id }, body }),
    rows: (table) => db.selectFrom(table).selectAll().execute(),
  }
}

it('ranks one lead for each machine and adversary, and tells nobody', async () => {
  const { store, signal, shown, list, call, rows } = await company()
  const late = { first: Date.parse(at('09:30')) }
  await store(signal(50, late), signal(35, late), signal(45, { client: '10.0.0.2' }))
  await store(signal(31, { last: Date.parse(at('09:10')) }))
  expect(await shown()).toEqual(['10.0.0.1 50', '10.0.0.2 45'])
  // A look at the whole span overrules one at a part of it.
  await store(signal(40))
  await store(signal(40))
  expect(await shown()).toEqual(['10.0.0.2 45', '10.0.0.1 40'])

  const [lead] = await list({ page: 2, items: 1 })
  expect(lead).toMatchObject({
    first_at: at('09:00'),
    last_at: at('10:00'),
    reasons: [{ points: 40, text: `It calls ${ODD} on a timer` }],
  })
  expect(await shown({ machine_id: lead.machine_id })).toEqual(['10.0.0.1 40'])
  const terms = Object.fromEntries(new URLSearchParams(lead.events_query))
  const { events } = await call(searchEvents, { query: terms })
  expect(events.map(({ destination }) => destination)).toEqual([ODD, ODD])
  expect([await rows('incidents'), await rows('notifications')]).toEqual([[], []])

  await store(signal(80))
  expect(await shown()).toEqual(['10.0.0.2 45'])
})

it('dismisses for one machine or all, but never hides strong evidence', async () => {
  const { store, signal, shown, list, act, decided, rows } = await company()
  await store(signal(50), signal(40, { client: '10.0.0.2' }))
  const [lead, other] = await list()
  await act(dismissLead, lead, { scope: 'machine' })
  await store(signal(60))
  expect([await shown(), await shown({ state: 'dismissed' })]).toEqual([
    ['10.0.0.2 40'],
    ['10.0.0.1 50'],
  ])

  expect(await act(dismissLead, lead, { scope: 'all' })).toMatchObject({ dismissed_for: 'all' })
  expect(await shown()).toEqual([])
  expect(await decided(signal(60, { client: '10.0.0.3' }))).toEqual([])
  expect(await decided(signal(75), signal(40, { detector: 'dns-tunnel' }))).toHaveLength(2)

  await act(restoreLead, other)
  expect(await shown()).toEqual(['10.0.0.2 40'])
  const actions = (await rows('audit_entries')).map(({ action }) => action)
  expect(actions.filter((action) => action.startsWith('lead_')).sort()).toEqual([
    'lead_dismissed',
    'lead_dismissed_for_all',
    'lead_restored',
  ])
})

it('promotes a lead to an incident, which later evidence joins', async () => {
  const { store, signal, list, act, decided, rows } = await company()
  await store(signal(50), signal(40, { adversary: 'gone.example' }))
  const [lead, gone] = await list()
  const { incident_id } = await act(promoteLead, lead)
  await act(promoteLead, lead)
  expect(await rows('incidents')).toMatchObject([
    { id: incident_id, adversary: ODD, contacts: 2, confirmed: false },
  ])
  expect(await list({ state: 'promoted' })).toMatchObject([{ id: lead.id }])
  expect(await decided(signal(31))).toMatchObject([{ isIncident: true }])

  await store(signal(60, { detector: 'long-connection' }))
  expect(await list()).toMatchObject([{ id: gone.id }])
  await expect(act(promoteLead, gone)).rejects.toMatchObject({ status: 409 })
  await expect(act(dismissLead, lead, { scope: 'all' })).rejects.toMatchObject({ status: 409 })
})

it('follows a late lease and a move, with its dismissal, and goes with its collector', async () => {
  const office = await company()
  const { store, signal, shown, list, act, call, rows } = office
  await store(signal(50), signal(40, { detector: 'network-scan', adversary: '10.0.0.1' }))
  const [, scan] = await list()
  await act(dismissLead, scan, { scope: 'machine' })
  const lease = { time: Date.parse(at('08:00')), address: '10.0.0.1', mac: '00:00:5e:00:53:01' }
  await office.send([], {
    collectorId: await office.addCollector(),
    leases: [{ ...lease, name: 'desk' }],
  })
  expect(await shown()).toEqual(['desk 50'])
  expect(await list({ state: 'dismissed' })).toMatchObject([
    { id: scan.id, adversary: '10.0.0.1', names_endpoint: true, machine_name: 'desk' },
  ])

  const site = await call(createSite, { body: { site: { name: 'Branch' } } })
  await call(moveToSite, {
    params: { siteUuid: site.id },
    body: { collector_id: office.collectorId },
  })
  expect(await list()).toMatchObject([{ site_name: 'Branch', machine_name: null }])
  expect(await rows('lead_dismissals')).toHaveLength(1)

  await removeCollector(server.services, office.companyId, office.collectorId)
  expect([await rows('leads'), await rows('lead_dismissals')]).toEqual([[], []])
})

it('is hidden by the allow-list, from others and on the Free tier, and expires', async () => {
  const [office, stranger] = [await company(), await company()]
  const { store, signal, list, call, db, companyId } = office
  await store(signal(50))
  const { entry } = await call(addAllowed, { body: { entry: { value: ODD } } })
  expect(await list()).toEqual([])
  await call(removeAllowed, { params: { entryUuid: entry.id } })
  const [lead] = await list()
  expect(await stranger.list()).toEqual([])
  await expect(stranger.act(promoteLead, lead)).rejects.toMatchObject({ status: 404 })

  await db.updateTable('companies').set({ billing_tier: 0 }).where('id', '=', companyId).execute()
  await expect(list()).rejects.toMatchObject({ status: 403 })
  await expect(office.act(restoreLead, lead)).rejects.toMatchObject({ status: 403 })

  const context = { services: server.services, signal: new AbortController().signal }
  await removeOld.run({ companyId }, context as never)
  expect(await office.rows('leads')).toHaveLength(1)
  await db
    .updateTable('collectors')
    .set({ first_seen_at: new Date(at('09:00')) })
    .execute()
  await removeOld.run({ companyId }, context as never)
  expect(await office.rows('leads')).toEqual([])
})

it('drops the weakest once a company has too many', async () => {
  const { store, signal, call } = await company()
  await store(signal(31))
  await store(
    ...Array.from({ length: MAX_LEADS }, (_, n) => signal(40, { adversary: `${n}.example` })),
  )
  const [{ count }, [last]] = await call(listLeads, { query: { page: MAX_LEADS, items: 1 } })
  expect([count, last.score]).toEqual([MAX_LEADS, 40])
})

it('leads to a connection that is logged by address, and so does its incident', async () => {
  const office = await createOffice(server)
  const connection = { source: 'firewall-log', destinationPort: 4444, duration: 1800 } as const
  await office.send([
    query(ODD, at('09:59'), { answers: ['203.0.113.9'] }),
    query('203.0.113.9', at('10:00'), connection),
  ])
  await judgeStored(server.services, office.companyId)
  const found = async (search: string) => {
    const terms = Object.fromEntries(new URLSearchParams(search))
    return (await office.call(searchEvents, { query: terms })).events
  }

  const [, [lead]] = await office.call(listLeads, { query: {} })
  expect(lead.adversary).toBe(ODD)
  expect(await found(lead.events_query)).toMatchObject([{ duration: 1800 }])

  const { incident_id } = await office.call(promoteLead, { params: { leadUuid: lead.id } })
  const traffic = await office.call(getIncidentTraffic, {
    params: { incidentUuid: incident_id },
    query: {},
  })
  expect(traffic.picture).not.toBeNull()
  expect(await found(traffic.search)).toMatchObject([{ duration: 1800 }])
})
