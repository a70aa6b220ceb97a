import { once } from 'node:events'
import { createServer, request as httpRequest } from 'node:http'
import type { AddressInfo } from 'node:net'
import { sql } from 'kysely'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { recordFindings } from '../../../../server/src/incidents/store/record.ts'
import { mailer } from '../../../../server/src/platform/mail/mailer.ts'
import { up as readAuditLog } from '../../../../server/src/app/migrations/0572-holders-from-audit-log.ts'
import { offboardEverywhere } from '../../../../server/src/tenancy/offboarding/offboard.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { updateAlertSettings } from '../../../../src/contract/api/alerts.ts'
import {
  activateAppliance,
  getApplianceConfiguration,
} from '../../../../src/contract/api/appliance-link.ts'
import { createAppliance, getActivation } from '../../../../src/contract/api/appliances.ts'
import { rotateBlockList } from '../../../../src/contract/api/autopilot.ts'
import * as settings from '../../../../src/contract/api/company-settings.ts'
import * as customers from '../../../../src/contract/api/customers.ts'
import { createFeed, listFeeds } from '../../../../src/contract/api/feeds.ts'
import { previewInvitation } from '../../../../src/contract/api/invitation-entry.ts'
import { createInvitation, listInvitations } from '../../../../src/contract/api/invitations.ts'
import { removeMember, setMemberRole } from '../../../../src/contract/api/members.ts'
import * as wire from '../../../../src/contract/api/offboarding.ts'
import { listPartnerCompanies } from '../../../../src/contract/api/partner.ts'
import { getSpamboxAddress } from '../../../../src/contract/api/spambox.ts'
import { getSsoSettings, saveIdentityProvider } from '../../../../src/contract/api/sso-settings.ts'
import { endSupervision } from '../../../../src/contract/api/supervision.ts'
import * as webhooks from '../../../../src/contract/api/webhooks.ts'
import { createCaller } from '../../../support/api.ts'
import { createCast } from '../../../support/callers.ts'
import { mailingServer } from '../../../support/mail.ts'
import { operate } from '../../../support/operator.ts'
import { createSigner } from '../../../support/saml.ts'

vi.setConfig({ testTimeout: 90_000, hookTimeout: 90_000 })
const PATIENCE = { timeout: 30_000 }
const world = mailingServer({
  SONDE_OUTBOUND_ALLOW: '127.0.0.1',
  SONDE_SPAMBOX_PORT: '0',
  SONDE_SPAMBOX_HOST: '127.0.0.1',
  SONDE_SPAMBOX_DOMAIN: 'spambox.example',
})
let providers = 0

async function startReceiver() {
  const peer = { status: 200, paths: [] as string[], url: '' }
  const http = createServer((request, response) => {
    if (request.method === 'POST') peer.paths.push(request.url!)
    response.writeHead(peer.status).end('listed.example\n')
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void http.close())
  peer.url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`
  return peer
}

async function setUp() {
  const { db } = world.server.services
  const cast = createCast(world.server)
  const [customer, { id }] = [await cast.company(), await cast.company()]
  const provider = await db
    .updateTable('companies')
    .set({ name: `Provider ${++providers}` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow()
  await cast.supervise(provider, customer)
  async function join(company, role, msp?) {
    const user = await cast.person(company, role)
    await db.updateTable('users').set({ sign_in_count: 1 }).where('id', '=', user.id).execute()
    return { user, ...(await cast.session(user, customer, msp)) }
  }
  const receiver = await startReceiver()
  const admin = await join(customer, 'admin')
  return {
    ...{ db, cast, customer, provider, receiver, admin, join },
    technician: await join(provider, 'customer_manager', { readOnly: false }),
    manager: await join(provider, 'customer_manager'),
    addWebhook(caller, name: string) {
      world.clock.advance(1)
      const webhook = { name, url: `${receiver.url}/${name}` }
      return caller.call(webhooks.createWebhook, { body: { webhook } })
    },
    webhookNames: async () =>
      (await admin.call(webhooks.listWebhooks)).webhooks.map(({ name }) => name),
    notices: async () => (await admin.call(wire.listOffboardings)).offboardings,
    end: () => admin.call(endSupervision, { params: { provider: provider.id } }),
  }
}

const kinds = ({ items }) => items.map(({ kind }) => kind)
const pull = async ({ domains_url }) => (await fetch(domains_url)).status
const invite = (caller, email: string) =>
  caller.call(createInvitation, { body: { invitation: { email, role: 'admin' } } })
const allow = (caller, ...allowed_origins: string[]) =>
  caller.call(settings.setAllowedOrigins, { body: { allowed_origins } })

async function addAppliance(caller, name: string) {
  const { id } = await caller.call(createAppliance, {
    body: { appliance: { name, source: 'dns-queries' } },
  })
  return (await caller.call(getActivation, { params: { collectorUuid: id } })).code
}

describe('when supervision ends', () => {
  test('the provider’s webhook gets nothing more, queued or new, and the company’s own goes on', async () => {
    const { db, customer, admin, technician, receiver, addWebhook, end } = await setUp()
    await addWebhook(technician, 'theirs')
    await addWebhook(admin, 'ours')
    const find = (adversary: string) =>
      db.transaction().execute((transaction) =>
        recordFindings(transaction, world.server.services, customer.id, [
          {
            threat: 'Unusual Login',
            adversary,
            time: world.clock.now().getTime(),
            events: 1,
            confirmed: true,
            evidence: { kind: 'indicator', reason: msg('Name'), facts: {} },
          },
        ]),
      )
    const queued = () => db.selectFrom('jobs').selectAll().where('kind', '=', 'webhook').execute()
    receiver.status = 503
    await find('first.example')
    await expect.poll(() => [...receiver.paths].sort(), PATIENCE).toEqual(['/ours', '/theirs'])

    await end()
    receiver.paths = []
    receiver.status = 200
    await find('second.example')
    await expect.poll(() => (world.clock.advance(5000), queued()), PATIENCE).toEqual([])
    expect(receiver.paths).toEqual(['/ours', '/ours'])
  })

  test('all that it set up or saw ends, as previewed, and the admin is told', async () => {
    const { db, customer, provider, admin, manager, technician, receiver, ...rest } = await setUp()
    const key = await admin.call(settings.getCollectorKey)
    await rest.addWebhook(manager, 'theirs')
    const ours = await rest.addWebhook(admin, 'ours')
    await technician.call(webhooks.rotateWebhookSecret, { params: { id: ours.id } })
    const list = await technician.call(rotateBlockList)
    const address = await manager.call(getSpamboxAddress)
    await manager.call(createFeed, { body: { name: 'Their feed', url: receiver.url } })
    const [unused, used] = [
      await addAppliance(manager, 'Unused'),
      await addAppliance(manager, 'Used'),
    ]
    const own = await addAppliance(admin, 'Own')
    const activate = (code: string) =>
      world.server.request(activateAppliance, { body: { code, key: code.repeat(2) } })
    await activate(used)

    const preview = await admin.call(wire.previewProviderOffboarding, {
      params: { provider: provider.id },
    })
    expect(kinds(preview)).toEqual([
      ...['webhook', 'webhook_secret', 'block_list', 'spambox_address', 'appliance_code', 'feed'],
      'appliance',
    ])
    expect(await pull(list)).toBe(200)
    await manager.call(customers.releaseCustomer, { params: { customer: customer.id } })

    expect(await rest.webhookNames()).toEqual(['ours'])
    const secrets = db.selectFrom('webhooks').select('sealed_previous_secret as previous')
    expect(await secrets.where('id', '=', ours.id).execute()).toEqual([{ previous: null }])
    expect(await pull(list)).toBe(401)
    expect(await admin.call(getSpamboxAddress)).not.toEqual(address)
    expect([(await activate(unused)).ok, (await activate(own)).ok]).toEqual([false, true])
    const appliance = createCaller(world.server.url, used.repeat(2))
    expect((await appliance.request(getApplianceConfiguration)).ok).toBe(true)
    expect((await admin.call(listFeeds)).feeds.at(-1)!.error).toMatch('lost their access')
    expect(await admin.call(settings.getCollectorKey)).toEqual(key)

    const [notice] = await rest.notices()
    expect(notice).toMatchObject({ party: provider.name, items: preview.items })
    expect((await world.smtp.next(admin.user.email)).text).toMatch(
      'block list address stops working',
    )
    const entry = await db
      .selectFrom('audit_entries')
      .select('details')
      .where((where) => where.and({ company_id: customer.id, action: 'webhook_deleted' }))
      .executeTakeFirstOrThrow()
    expect(entry.details).toEqual({
      name: [`theirs (${receiver.url})`],
      access_ended_for: provider.name,
    })
    await admin.call(wire.dismissOffboarding, { params: { id: notice!.id } })
    expect(await rest.notices()).toEqual([])
  })

  test('what the company took over, or another provider set up, goes on', async () => {
    const { cast, customer, admin, technician, receiver, join, addWebhook, ...rest } = await setUp()
    const other = await cast.company()
    await cast.supervise(other, customer)
    await addWebhook(await join(other, 'customer_manager'), 'other')
    const params = { id: (await addWebhook(technician, 'taken')).id }
    await admin.call(webhooks.updateWebhook, { params, body: { webhook: { url: receiver.url } } })
    await admin.call(webhooks.rotateWebhookSecret, { params })
    await technician.call(webhooks.updateWebhook, { params, body: { webhook: { enabled: true } } })
    await technician.call(rotateBlockList)
    const list = await admin.call(rotateBlockList)
    await rest.end()
    expect([await rest.webhookNames(), await pull(list)]).toEqual([['other', 'taken'], 200])
    expect(await rest.notices()).toEqual([])
  })

  test('a call that was under way sets nothing up afterwards', async () => {
    const { customer, manager, receiver, end, webhookNames } = await setUp()
    const body = JSON.stringify({ webhook: { name: 'late', url: receiver.url } })
    const slow = httpRequest(`${world.server.url}/api/v1/companies/${customer.id}/webhooks`, {
      method: 'POST',
      headers: { authorization: `Bearer ${manager.token}`, 'content-type': 'application/json' },
    })
    const answered = once(slow, 'response')
    slow.write(body.slice(0, 5))
    await webhookNames()
    await end()
    slow.end(body.slice(5))
    expect((await answered)[0].resume().statusCode).toBe(403)
    expect(await webhookNames()).toEqual([])
  })
})

describe('a company with no admin', () => {
  async function withoutAdmin() {
    const office = await setUp()
    await office.db.deleteFrom('users').where('id', '=', office.admin.user.id).execute()
    return { ...office, params: { customer: office.customer.id } }
  }

  test('cannot be left by its last provider while it has data', async () => {
    const { cast, customer, manager, params, join } = await withoutAdmin()
    await addAppliance(manager, 'Office')
    for (const endpoint of [wire.previewRelease, customers.releaseCustomer]) {
      await expect(manager.call(endpoint, { params })).rejects.toMatchObject({ code: 'no_admin' })
    }
    const successor = await cast.company()
    await cast.supervise(successor, customer)
    await join(successor, 'customer_manager')
    await manager.call(customers.releaseCustomer, { params })
  })

  test('loses the provider’s invitation with it, and the operator can invite an admin', async () => {
    const { cast, customer, provider, manager, params, join } = await withoutAdmin()
    const successor = await cast.company()
    await cast.supervise(successor, customer)
    await join(successor, 'customer_manager')
    const [first, second] = ['first', 'second'].map((name) => `${name}${customer.id}@example.test`)
    const opens = async (email) => {
      const body = { invitation_token: await world.token(email, 'invitation_token') }
      return () => world.server.request(previewInvitation, { body }).then(({ ok }) => ok)
    }
    await manager.call(customers.inviteFirstAdmin, { params, body: { email: first } })
    const firstOpens = await opens(first)
    await manager.call(customers.releaseCustomer, { params })
    expect(await firstOpens()).toBe(false)

    await operate(world.server, 'invite-admin', String(customer.id), second)
    expect(await (await opens(second))()).toBe(true)
    await expect(operate(world.server, 'invite-admin', String(provider.id), 'x')).rejects.toThrow(
      'valid email',
    )
  })
})

describe('an admin', () => {
  test.each([
    ['removed', removeMember, undefined],
    ['demoted', setMemberRole, { role: 'user' }],
  ] as const)('who is %s loses what they set up or saw', async (_, endpoint, body) => {
    const { customer, admin, join, addWebhook, webhookNames, notices } = await setUp()
    const leaver = await join(customer, 'admin')
    const params = { id: leaver.user.id }
    const key = await leaver.call(settings.getCollectorKey)
    await addWebhook(leaver, 'theirs')
    await addWebhook(admin, 'ours')
    await invite(leaver, 'theirs@example.test')
    await invite(admin, 'ours@example.test')
    await allow(leaver, 'https://theirs.example')
    await allow(admin, 'https://theirs.example', 'https://ours.example')
    const alerts = { recipients: [leaver.user.id], lowest_severity: 'low' as const }
    await admin.call(updateAlertSettings, { body: { alerts } })

    const preview = await admin.call(wire.previewMemberOffboarding, { params, query: body })
    const expected = ['webhook', 'collector_key', 'origin', 'invitation']
    expect(kinds(preview)).toEqual(body ? expected : [...expected, 'last_alerts'])
    await admin.call(endpoint, { params, body })

    expect(await notices()).toMatchObject([{ party: leaver.user.email, items: preview.items }])
    expect(await webhookNames()).toEqual(['ours'])
    expect(await admin.call(settings.getCollectorKey)).not.toEqual(key)
    expect((await admin.call(listInvitations))[1]).toMatchObject([{ email: 'ours@example.test' }])
    expect(await admin.call(settings.getAllowedOrigins)).toEqual({
      allowed_origins: ['https://ours.example'],
    })
  })

  test('takes along the identity provider that they saved, which could sign in as anyone', async () => {
    const { customer, admin, join, notices } = await setUp()
    const leaver = await join(customer, 'admin')
    const url = 'https://idp.example.test'
    const body = { entity_id: url, sign_in_url: url, certificate: createSigner().certificate }
    await leaver.call(saveIdentityProvider, { body })
    await admin.call(removeMember, { params: { id: leaver.user.id } })
    expect((await admin.call(getSsoSettings)).identity_provider).toBeNull()
    expect(JSON.stringify(await notices())).toContain('identity_provider')
  })

  test('who never saw the present collector key leaves it as it is', async () => {
    const { customer, admin, join, notices } = await setUp()
    const leaver = await join(customer, 'admin')
    await leaver.call(settings.getCollectorKey)
    const key = await admin.call(settings.rotateCollectorKey)
    await admin.call(removeMember, { params: { id: leaver.user.id } })
    expect([await admin.call(settings.getCollectorKey), await notices()]).toEqual([key, []])
  })
})

test('mail that waits for a removed person is dropped, and other people’s is kept', async () => {
  const { db, customer, admin, join } = await setUp()
  const { user } = await join(customer, 'user')
  const waiting = await db.transaction().execute(async (transaction) => {
    for (const to of [user.email, admin.user.email]) {
      const mail = { to, language: 'en', subject: msg('Name'), paragraphs: [] }
      await world.server.services.use(mailer).send(transaction, mail)
    }
    const newest = transaction.selectFrom('jobs').select('id').orderBy('position', 'desc').limit(2)
    const ids = (await newest.execute()).map(({ id }) => id)
    const due_at = new Date('2100-01-01')
    await transaction.updateTable('jobs').set({ due_at }).where('id', 'in', ids).execute()
    return ids
  })
  await admin.call(removeMember, { params: { id: user.id } })
  const left = await db.selectFrom('jobs').select('id').where('id', 'in', waiting).execute()
  expect(left).toEqual([{ id: waiting[0] }])
})

test('a manager who leaves a provider loses their own in every customer, and the last the provider’s', async () => {
  const { cast, provider, manager, technician, addWebhook, webhookNames } = await setUp()
  const second = await cast.company()
  await cast.supervise(provider, second)
  await cast.person(second, 'admin')
  const list = await (await cast.session(manager.user, second)).call(rotateBlockList)
  const api = createCaller(world.server.url, (await manager.call(customers.createPartnerKey)).key)
  await addWebhook(manager, 'personal')
  const entered = await cast.session(technician.user, manager.company, { readOnly: false })
  await addWebhook(entered, 'console')

  await operate(world.server, 'make-manager', manager.user.email, '--undo')
  expect([await webhookNames(), await pull(list)]).toEqual([['console'], 401])
  expect((await api.request(listPartnerCompanies)).status).toBe(401)
  expect((await entered.request(webhooks.listWebhooks)).status).toBe(401)
  await operate(world.server, 'make-manager', technician.user.email, '--undo')
  expect(await webhookNames()).toEqual([])
})

describe('what was made before holders were recorded', () => {
  const forget = () => sql`delete from holders`.execute(world.server.services.db)

  async function upgrade() {
    await forget()
    await world.server.services.db.transaction().execute(readAuditLog)
    await offboardEverywhere(world.server.services)
  }

  test('is traced through the audit log, also to a provider that was renamed', async () => {
    const { db, cast, customer, provider, admin, technician, manager, join, ...rest } =
      await setUp()
    const other = await cast.company()
    await cast.supervise(other, customer)
    await rest.addWebhook(await join(other, 'customer_manager', { readOnly: false }), 'other')
    await rest.addWebhook(technician, 'theirs')
    await rest.addWebhook(admin, 'ours')
    await manager.call(createFeed, { body: { name: 'Their feed', url: rest.receiver.url } })
    const list = await manager.call(rotateBlockList)
    await db
      .updateTable('companies')
      .set({ name: 'Renamed' })
      .where('id', '=', provider.id)
      .execute()
    await upgrade()
    expect([await pull(list), await rest.notices()]).toEqual([200, []])

    await rest.end()
    expect([await rest.webhookNames(), await pull(list)]).toEqual([['other', 'ours'], 401])
    expect(kinds((await rest.notices())[0])).toEqual(['webhook', 'block_list', 'feed'])
  })

  test('ends at the upgrade if its maker has left already', async () => {
    const { customer, provider, admin, technician, join, addWebhook, ...rest } = await setUp()
    const leaver = await join(customer, 'admin')
    const key = await admin.call(settings.getCollectorKey)
    const address = await admin.call(getSpamboxAddress)
    await addWebhook(technician, 'theirs')
    await addWebhook(admin, 'ours')
    const list = await technician.call(rotateBlockList)
    await invite(leaver, 'theirs@example.test')
    await allow(leaver, 'https://theirs.example')
    await allow(admin, 'https://theirs.example', 'https://ours.example')
    await forget()
    await rest.end()
    await admin.call(removeMember, { params: { id: leaver.user.id } })
    expect(await pull(list)).toBe(200)

    await upgrade()
    expect([await rest.webhookNames(), await pull(list)]).toEqual([['ours'], 401])
    expect(await admin.call(settings.getCollectorKey)).not.toEqual(key)
    expect(await admin.call(getSpamboxAddress)).not.toEqual(address)
    expect((await admin.call(listInvitations))[1]).toEqual([])
    expect((await admin.call(settings.getAllowedOrigins)).allowed_origins).toEqual([
      'https://ours.example',
    ])
    const [{ party }] = await rest.notices()
    expect(party.split(', ').sort()).toEqual([leaver.user.email, provider.name].sort())
  })

  test('goes on, flagged, if the log no longer says who made a webhook', async () => {
    const { db, customer, admin, addWebhook, end, webhookNames, notices } = await setUp()
    await addWebhook(admin, 'old')
    await db.deleteFrom('audit_entries').where('company_id', '=', customer.id).execute()
    await upgrade()
    await end()
    expect(await webhookNames()).toEqual(['old'])
    expect(await notices()).toMatchObject([{ items: [{ kind: 'webhook_url', ended: false }] }])
  })
})
