import { describe, expect, test } from 'vitest'
import { createApiKey, listApiKeys, revokeApiKey } from '../../../../src/contract/api/api-keys.ts'
import { listAuditEntries } from '../../../../src/contract/api/audit-log.ts'
import {
  getCollectorKey,
  getCompany,
  setAllowedOrigins,
} from '../../../../src/contract/api/company-settings.ts'
import {
  createPartnerKey,
  inviteFirstAdmin,
  listCustomers,
} from '../../../../src/contract/api/customers.ts'
import { listIncidentQueue } from '../../../../src/contract/api/incident-queue.ts'
import { acceptInvitation } from '../../../../src/contract/api/invitation-entry.ts'
import { setMemberRole } from '../../../../src/contract/api/members.ts'
import {
  createProviderToken,
  getCustomerCollectorKey,
  revokeTechnician,
} from '../../../../src/contract/api/partner.ts'
import * as applications from '../../../../src/contract/api/provider-applications.ts'
import { signIn } from '../../../../src/contract/api/sign-in.ts'
import * as api from '../../../../src/contract/api/technicians.ts'
import { signInWithToken } from '../../../../src/contract/api/token-entry.ts'
import { createCaller } from '../../../support/api.ts'
import { watchCompany } from '../../../support/live.ts'
import { mailingServer } from '../../../support/mail.ts'
import { createProvider } from '../../../support/provider.ts'

const world = mailingServer()
const at = ({ id }) => ({ params: { companyId: id } })
const status = async (caller, endpoint, input?) => (await caller.request(endpoint, input)).status

describe('becoming a provider', () => {
  test('the first account approves it, and the provider’s pages may then show the login', async () => {
    const [operator, applicant] = [
      await world.admin(),
      await world.admin({ company_name: 'Keen IT' }),
    ]
    const origin = 'https://console.keen.example'
    await applicant.call(setAllowedOrigins, { body: { allowed_origins: [origin] } })
    const { email, password } = applicant
    const login = { body: { user: { email, password } }, headers: { origin } }
    const apply = () =>
      applicant.call(applications.applyAsProvider, { body: { note: 'Ten offices' } })
    const standing = async () => (await applicant.call(applications.getProviderApplication)).status
    const params = { applicant: applicant.company.uuid }

    expect(await apply()).toEqual({ status: 'pending' })
    expect((await world.smtp.next(operator.email)).subject).toBe(
      'Keen IT asks to become a provider',
    )
    expect(await status(world.server, signIn, login)).toBe(403)
    await operator.call(applications.declineProvider, { params })
    expect(await standing()).toBe('declined')
    expect(await status(operator, applications.approveProvider, { params })).toBe(404)

    await apply()
    expect((await operator.call(applications.listProviderApplications)).applications).toMatchObject(
      [{ company_name: 'Keen IT', email, note: 'Ten offices' }],
    )
    await operator.call(applications.approveProvider, { params })
    expect(await standing()).toBe('approved')
    expect((await world.server.call(signIn, login)).user!.role).toBe('customer_manager')
    await applicant.call(inviteFirstAdmin, {
      params: { customer: applicant.company.id },
      body: { email: 'admin@keen.example' },
    })
    expect(await world.token('admin@keen.example', 'invitation_token')).toBeTruthy()

    expect(await operator.call(applications.applyAsProvider, { body: {} })).toEqual({
      status: 'approved',
    })
  })
})

describe('a technician', () => {
  test('joins by invitation, and reaches their group alone', async () => {
    const { manager, north, south, group } = await createProvider(world.server)
    const [email, password] = ['night@provider.example', 'correct-horse-9']
    const roles = [{ group_id: group.id, role: 'responder' }]
    await manager.call(api.inviteTechnician, { body: { email, manager: false, roles } })
    const invitation_token = await world.token(email, 'invitation_token')
    await world.server.call(acceptInvitation, {
      body: { user: { invitation_token, name: 'Night', password } },
    })
    const { token, user } = await world.signIn(email, password)
    expect(user).toMatchObject({
      role: 'user',
      technician: true,
      supervised_customers: [{ name: 'North', technician_role: 'responder' }],
    })
    const night = createCaller(world.server.url, token)
    expect([
      await status(night, getCompany, at(north)),
      await status(night, getCompany, at(south)),
    ]).toEqual([200, 403])
    expect((await night.call(listCustomers, { query: {} }))[1]).toMatchObject([{ name: 'North' }])
    expect((await manager.call(api.listTechnicians)).technicians[0]).toMatchObject({ email, roles })
  })

  test.each(['a lesser role', 'the customer’s move', 'removal'])(
    'loses the key that they saw and their live updates with %s',
    async (cause) => {
      const { manager, technician, north, group } = await createProvider(world.server)
      const person = await technician({ group_id: group.id, role: 'admin' })
      const keyFor = async (caller) =>
        (await caller.call(getCollectorKey, at(north))).custom_collector_api_key
      const seen = await keyFor(person)
      const { heard } = await watchCompany(world.server.url, person.token, north.uuid)
      const params = { id: person.id, customer: north.uuid }
      const body = { manager: false, roles: [{ group_id: null, role: 'admin' }] }
      if (cause === 'a lesser role') {
        await manager.call(api.setTechnicianAccess, { params, body })
        expect(await keyFor(manager)).toBe(seen)
        body.roles.push({ group_id: group.id, role: 'responder' })
        await manager.call(api.setTechnicianAccess, { params, body })
      } else if (cause === 'removal') await manager.call(api.removeTechnician, { params })
      else await manager.call(api.setCustomerGroup, { params, body: { group_id: null } })

      expect(await keyFor(manager)).not.toBe(seen)
      expect([401, 403]).toContain(await status(person, getCollectorKey, at(north)))
      await expect.poll(heard).toContain('ended')
    },
  )

  test('cannot be given another provider’s group, and the last manager stays', async () => {
    const [own, other] = [await createProvider(world.server), await createProvider(world.server)]
    const { manager, north, group } = own
    const person = await own.technician({ group_id: null, role: 'responder' })
    const admin = await own.join(own.provider, 'admin')
    const foreign = { manager: false, roles: [{ group_id: other.group.id, role: 'admin' }] }
    const none = { manager: false, roles: [] }
    for (const [endpoint, input, expected] of [
      [api.setTechnicianAccess, { params: { id: person.id }, body: foreign }, 422],
      [
        api.setCustomerGroup,
        { params: { customer: north.id }, body: { group_id: other.group.id } },
        422,
      ],
      [
        api.setCustomerGroup,
        { params: { customer: other.north.id }, body: { group_id: group.id } },
        404,
      ],
      [api.setTechnicianAccess, { params: { id: other.manager.id }, body: none }, 404],
      [api.setTechnicianAccess, { params: { id: manager.id }, body: none }, 422],
      [api.removeTechnician, { params: { id: manager.id } }, 422],
      [api.removeTechnician, { params: { id: admin.id } }, 403],
      [api.deleteCustomerGroup, { params: { id: group.id } }, 409],
      [api.createCustomerGroup, { body: { name: group.name.toUpperCase() } }, 422],
    ] as const) {
      expect(await status(manager, endpoint, input), JSON.stringify(input)).toBe(expected)
    }
  })

  test('with a token for all customers works at each, until it is revoked at any', async () => {
    const { manager, north, south, stranger } = await createProvider(world.server)
    await Promise.all([north, south, stranger].map(({ find }) => find('bad.example')))
    const partner = createCaller(world.server.url, (await manager.call(createPartnerKey)).key)
    const technician = 'day@provider.example'
    const { msp_auth_token } = await partner.call(createProviderToken, { body: { technician } })
    const enter = (company) => ({ body: { msp_auth_token, supervised_company: company.uuid } })
    expect(await status(world.server, signInWithToken, enter(stranger))).toBe(401)
    const { token, user } = await world.server.call(signInWithToken, enter(south))
    expect(user).toMatchObject({
      role: 'user',
      supervised_customers: [{ name: 'North' }, { name: 'South' }],
    })
    const day = createCaller(world.server.url, token)
    expect((await day.call(listIncidentQueue, { query: {} }))[0].count).toBe(2)
    const body = { technician, company: north.id }
    expect(await partner.call(revokeTechnician, { body })).toEqual({ sessions_ended: 1 })
    expect(await status(day, listIncidentQueue)).toBe(401)
  })
})

describe('an API key', () => {
  const make = async (maker, scopes = ['incidents:read']) => {
    const made = await maker.call(createApiKey, { body: { name: 'Tickets', scopes } })
    return { ...made, ...createCaller(world.server.url, made.key) }
  }

  test('is shown once, notes its use, opens no live feed, and ends when revoked', async () => {
    const { manager, provider } = await createProvider(world.server)
    const key = await make(manager)
    expect(await status(key, listIncidentQueue)).toBe(200)
    expect((await watchCompany(world.server.url, key.key, provider.uuid)).heard()).toEqual([
      'ended',
    ])
    const listed = await (await manager.request(listApiKeys)).text()
    expect(listed).not.toContain(key.key)
    expect(JSON.parse(listed).api_keys).toMatchObject([
      { last_used_at: world.clock.now().toISOString() },
    ])
    await manager.call(revokeApiKey, { params: { id: key.id } })
    expect(await status(key, listIncidentQueue)).toBe(401)
  })

  test('ends with its maker’s role, and never widens with it', async () => {
    const { manager, provider, north, join } = await createProvider(world.server)
    await north.find('bad.example')
    const [admin, leaver] = [await join(provider, 'admin'), await join(provider, 'admin')]
    const second = await join(provider, 'customer_manager')
    const [admins, leavers, seconds] = [await make(admin), await make(leaver), await make(second)]
    await admin.call(setMemberRole, { params: { id: leaver.id }, body: { role: 'user' } })
    const params = { id: second.id }
    await manager.call(api.setTechnicianAccess, { params, body: { manager: false, roles: [] } })
    expect([
      await status(leavers, listIncidentQueue),
      await status(seconds, listIncidentQueue),
    ]).toEqual([401, 401])
    expect((await manager.call(listApiKeys)).api_keys).toMatchObject([{ id: admins.id }])

    await world.server.services.db
      .updateTable('users')
      .set({ role: 'customer_manager' })
      .where('id', '=', admin.id)
      .execute()
    expect((await admins.call(listIncidentQueue, { query: {} }))[1]).toEqual([])
  })

  test('or the partner key gives a provider its customer’s collector key, and the customer sees that', async () => {
    const { manager, north, stranger, join } = await createProvider(world.server)
    const admin = await join(north, 'admin')
    const own = await admin.call(getCollectorKey)
    const partner = createCaller(world.server.url, (await manager.call(createPartnerKey)).key)
    expect(
      await (await make(manager, ['collectors:write'])).call(getCollectorKey, at(north)),
    ).toEqual(own)
    expect(await partner.call(getCustomerCollectorKey, { params: { customer: north.id } })).toEqual(
      own,
    )
    expect(
      await status(partner, getCustomerCollectorKey, { params: { customer: stranger.id } }),
    ).toBe(404)
    const [, entries] = await admin.call(listAuditEntries, {
      query: { search: 'collector_key_read' },
    })
    expect(entries.map(({ actor_company }) => actor_company)).toEqual(['Provider', 'Provider'])
  })
})
