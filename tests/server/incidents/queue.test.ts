import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { sondeApi, sync } from '../../../demo/ticket-sync/sync.ts'
import { ticketsIn } from '../../../demo/ticket-sync/tickets.ts'
import { withdrawFindings } from '../../../server/src/incidents/store/record.ts'
import { forCompany } from '../../../server/src/tenancy/companies/company-db.ts'
import { createApiKey } from '../../../src/contract/api/api-keys.ts'
import { listAuditEntries } from '../../../src/contract/api/audit-log.ts'
import { getCustomerHealth } from '../../../src/contract/api/customer-overview.ts'
import { addCustomer } from '../../../src/contract/api/customers.ts'
import {
  commentOnIncident,
  listIncidentHistory,
} from '../../../src/contract/api/incident-detail.ts'
import {
  changeIncidents,
  listAssignees,
  listIncidentChanges,
  listIncidentQueue,
} from '../../../src/contract/api/incident-queue.ts'
import { POSTGRES_URL } from '../../support/database.ts'
import { watchCompany } from '../../support/live.ts'
import { createProvider, findingsAt } from '../../support/provider.ts'
import { startServer, type TestServer } from '../../support/server.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const queueOf = async (caller, query = {}) => (await caller.call(listIncidentQueue, { query }))[1]
const namesIn = async (caller, query = {}) =>
  (await queueOf(caller, query)).map(({ company, adversary }) => `${company.name} ${adversary}`)

describe('the queue', () => {
  async function busyProvider() {
    const world = await createProvider(server)
    const ids = {
      north: await world.north.find('shared.example', { clientName: 'reception' }),
      south: await world.south.find('shared.example'),
      spam: await world.south.find('spam.example', { threat: 'Spam' }),
      own: await world.provider.find('phish.example', { threat: 'Phishing' }),
      stranger: await world.stranger.find('shared.example'),
    }
    return { ...world, ids }
  }

  test('lists the worst first, and counts an adversary only where the caller reaches', async () => {
    const { manager, technician, group, join, north, cast } = await busyProvider()
    const all = await queueOf(manager)
    expect(all.map((one) => [one.company.name, one.severity, one.companies_touched])).toEqual([
      ['South', 'high', 2],
      ['North', 'high', 2],
      ['Provider', 'medium', 1],
      ['South', 'low', 1],
    ])
    expect(all[1]).toMatchObject({ machines: ['reception'], endpoint_count: 1, writable: true })

    const reader = await technician({ group_id: group.id, role: 'read_only' })
    expect(await queueOf(reader)).toMatchObject([
      { company: { name: 'North' }, companies_touched: 1, writable: false },
      { company: { name: 'Provider' } },
    ])
    expect(await namesIn(reader, { shared: true })).toEqual([])
    const visitor = await cast.session(manager, north, { readOnly: false })
    for (const caller of [await join(north, 'admin'), visitor]) {
      expect(await queueOf(caller)).toMatchObject([
        { company: { name: 'North' }, companies_touched: 1 },
      ])
    }
    expect((await visitor.call(listAssignees)).assignees).toEqual(['Test Technician'])
  })

  test('each filter narrows it', async () => {
    const { manager, north, south, stranger, group, ids } = await busyProvider()
    await manager.call(changeIncidents, { body: { ids: [ids.spam], assignee: 'Night Shift' } })
    await manager.call(changeIncidents, { body: { ids: [ids.own], state: 'closed' } })
    const shared = ['South shared.example', 'North shared.example']
    for (const [query, expected] of [
      [{ states: ['closed'] }, ['Provider phish.example']],
      [{ severities: ['low'] }, ['South spam.example']],
      [{ types: ['Malware'] }, shared],
      [{ companies: [north.uuid] }, ['North shared.example']],
      [{ companies: [south.id, stranger.id] }, ['South shared.example', 'South spam.example']],
      [{ group_id: group.id }, ['North shared.example']],
      [{ assignee: 'night shift' }, ['South spam.example']],
      [{ assigned: false }, shared],
      [{ text: 'SPAM[.]ex' }, ['South spam.example']],
      [{ text: 'nort' }, ['North shared.example']],
      [{ adversary: 'shared.example' }, shared],
      [{ shared: true }, shared],
      [{ items: 1, page: 2 }, ['North shared.example']],
    ] as const) {
      expect(await namesIn(manager, query), JSON.stringify(query)).toEqual(expected)
    }
  })

  test('a customer on the Free tier has no machine named or found', async () => {
    const { manager, north } = await createProvider(server)
    await north.find('10.0.0.1', { threat: 'Network Scan', confirmed: false })
    expect(await namesIn(manager, { text: '10.0.0' })).toHaveLength(1)
    await server.services.db
      .updateTable('companies')
      .set({ billing_tier: 0 })
      .where('id', '=', north.id)
      .execute()
    expect(await queueOf(manager)).toMatchObject([
      { adversary: 'One of your machines', machines: null },
    ])
    expect(await namesIn(manager, { text: '10.0.0' })).toEqual([])
  })

  test('a change across customers is in each one’s audit log, under the name of who made it', async () => {
    const { technician, join, north, ids } = await busyProvider()
    const responder = await technician({ group_id: null, role: 'responder' })
    const body = {
      ids: [ids.north, ids.south],
      state: 'closed',
      assignee: responder.email,
    } as const
    expect(await responder.call(changeIncidents, { body })).toEqual({ changed: 2 })
    expect(await responder.call(changeIncidents, { body })).toEqual({ changed: 0 })
    const [, entries] = await (await join(north, 'admin')).call(listAuditEntries, { query: {} })
    const by = { actor: responder.email, actor_company: 'Provider' }
    expect(entries).toMatchObject([
      { ...by, action: 'incidents_closed', details: { incidents: ['shared.example'] } },
      { ...by, action: 'incidents_assigned', details: { assignee: responder.email } },
    ])
  })

  test('nothing changes if one incident is out of reach or read-only, or the request is empty', async () => {
    const { manager, technician, group, ids } = await busyProvider()
    const mixed = await technician(
      { group_id: null, role: 'admin' },
      { group_id: group.id, role: 'read_only' },
    )
    for (const [caller, body, status] of [
      [manager, { ids: [ids.south, ids.stranger], state: 'closed' }, 404],
      [manager, { ids: [ids.south, 'nonsense'], state: 'closed' }, 404],
      [mixed, { ids: [ids.south, ids.north], state: 'closed' }, 403],
      [manager, { ids: [ids.south], state: 'muted' }, 422],
      [manager, { ids: [ids.south] }, 422],
    ] as const) {
      expect((await caller.request(changeIncidents, { body })).status).toBe(status)
    }
    expect(await queueOf(manager)).toHaveLength(4)
  })

  test('its live topic comes from the customers in reach alone, and from one added since', async () => {
    const { manager, technician, group, provider, north, south, stranger, join } =
      await createProvider(server)
    const watch = ({ token }, { uuid }) => watchCompany(server.url, token, uuid)
    const grouped = await watch(
      await technician({ group_id: group.id, role: 'read_only' }),
      provider,
    )
    const neighbour = await watch(await join(north, 'admin'), north)
    const all = await watch(manager, provider)
    await stranger.find('one.example')
    await south.find('two.example')
    await expect.poll(all.heard).toEqual(['subscribed', 'queue'])
    expect([grouped.heard(), neighbour.heard()]).toEqual([['subscribed'], ['subscribed']])

    const later = await watch(manager, provider)
    const added = await manager.call(addCustomer, { body: { customer: { name: 'Later' } } })
    await expect.poll(later.heard).toEqual(['subscribed', 'company', 'queue'])
    await findingsAt(server, added)('three.example')
    await expect.poll(later.heard, { timeout: 10_000 }).toHaveLength(4)
  })
})

test('the health view lists the gaps of the customers in reach, the gravest first', async () => {
  const { manager, technician, group, south } = await createProvider(server)
  const last_seen_at = new Date(Date.now() - 86_400_000)
  const collector = { company_id: south.id, kind: 'custom', name: 'Depot', last_seen_at }
  await server.services.db.insertInto('collectors').values(collector).execute()
  const gapsOf = async (caller, query) =>
    (await caller.call(getCustomerHealth, { query }))[1].map(({ company, gaps }) => [
      company.name,
      gaps,
    ])
  const silent = { kinds: ['silent_collectors'] }
  expect(await gapsOf(manager, silent)).toEqual([
    ['South', [{ kind: 'silent_collectors', count: 1, names: ['Depot'] }]],
  ])
  expect((await gapsOf(manager, {})).map(([name]) => name)).toEqual(['North', 'South'])
  expect(await gapsOf(await technician({ group_id: group.id, role: 'admin' }), silent)).toEqual([])
})

describe('the feed of changes', () => {
  /** Each call gives what has happened since the one before, in pages of two. */
  function follow(caller, cursor?: string) {
    return async () => {
      const seen: string[] = []
      for (let more = true; more;) {
        const page = await caller.call(listIncidentChanges, { query: { cursor, items: 2 } })
        seen.push(
          ...page.changes.map(({ company, change, text }) =>
            [company.name, change, text ?? ''].join(' ').trim(),
          ),
        )
        ;[cursor, more] = [page.cursor, page.has_more]
      }
      return seen
    }
  }

  test('has every change once and in order, and nothing of another company', async () => {
    const { manager, north, south, stranger, join } = await createProvider(server)
    const [next, norths] = [follow(manager), follow(await join(north, 'admin'))]
    const id = await north.find('one.example', { threat: 'Spam' })
    await stranger.find('one.example')
    await south.find('two.example', { sourceId: 'mail' })
    expect(await next()).toEqual(['North opened', 'South opened'])
    expect(await next()).toEqual([])

    await north.find('one.example', { threat: 'Spam' })
    expect(await next()).toEqual([])
    await north.find('one.example', { threat: 'Spam', client: '10.0.0.2' })
    expect(await next()).toEqual(['North updated'])
    await north.find('one.example', { threat: 'C2C' })
    const params = { companyId: north.uuid, incidentUuid: id }
    await manager.call(commentOnIncident, { params, body: { text: 'Looking' } })
    await manager.call(changeIncidents, { body: { ids: [id], assignee: 'Desk', state: 'closed' } })
    await forCompany(server.services.db, south.id).inTransaction((db) =>
      withdrawFindings(db, 'mail', new Date()),
    )
    const rest = ['North updated', 'North commented Looking', 'North assigned Desk', 'North closed']
    expect(await next()).toEqual([...rest, 'South removed'])
    expect(await norths()).toEqual(['North opened', ...rest])
  })

  test('tells of a new customer’s open incidents, which others read long ago', async () => {
    const { manager, provider, north, stranger, join, cast } = await createProvider(server)
    await stranger.find('old.example')
    await follow(await join(stranger, 'admin'))()
    await north.find('skipped.example')
    const { cursor } = await manager.call(listIncidentChanges, { query: { cursor: 'now' } })
    await cast.supervise(provider, stranger)
    expect(await follow(manager, cursor)()).toEqual(['Stranger updated'])
  })

  test.runIf(POSTGRES_URL)('misses no change that commits after a later one', async () => {
    const { manager, north, south } = await createProvider(server)
    const next = follow(manager)
    await server.services.db.transaction().execute(async (slow) => {
      await north.find('slow.example', {}, slow)
      await south.find('quick.example')
      expect(await next()).toEqual(['South opened'])
    })
    expect(await next()).toEqual(['North opened'])
  })

  test.each(['yesterday', '-1', '9999999999999999'])('refuses the cursor %s', async (cursor) => {
    const { manager } = await createProvider(server)
    expect((await manager.request(listIncidentChanges, { query: { cursor } })).status).toBe(422)
  })

  test('keeps the example’s tickets in step both ways, with no echo, across a restart', async () => {
    const { manager, north, south } = await createProvider(server)
    const body = { name: 'Tickets', scopes: ['incidents:read', 'incidents:write'] }
    const { key } = await manager.call(createApiKey, { body })
    const folder = await mkdtemp(join(tmpdir(), 'sonde-tickets-'))
    onTestFinished(() => rm(folder, { recursive: true }))
    const tickets = await ticketsIn(folder)
    const run = () => sync(sondeApi(server.url, key), tickets)
    const [first, second] = [await north.find('one.example'), await south.find('two.example')]
    await run()
    const ticket = (await tickets.find(first))!
    expect(ticket).toMatchObject({ title: 'North: one.example (high)', status: 'open' })

    await tickets.save({
      ...ticket,
      status: 'closed',
      assignee: 'Desk',
      notes: [{ text: 'Wiped' }],
    })
    const params = { companyId: south.id, incidentUuid: second }
    await manager.call(commentOnIncident, { params, body: { text: 'Harmless' } })
    await manager.call(changeIncidents, { body: { ids: [second], state: 'closed' } })
    await server.restart()
    await run().catch(run)
    await tickets.saveCursor('0')
    await run()

    expect(await tickets.find(first)).toMatchObject({
      status: 'closed',
      notes: [{ text: 'Wiped' }],
    })
    expect(await tickets.find(second)).toMatchObject({
      status: 'closed',
      notes: [{ text: `${manager.email}: Harmless` }],
    })
    const [, history] = await manager.call(listIncidentHistory, {
      params: { companyId: north.id, incidentUuid: first },
      query: {},
    })
    expect(history.map(({ action }) => action)).toEqual([
      'commented',
      'closed',
      'assigned',
      'opened',
    ])
    expect(history[0]!.actor).toBe(`Tickets (API key …${key.slice(-4)})`)
  })
})
