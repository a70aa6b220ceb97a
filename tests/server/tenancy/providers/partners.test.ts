import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  addCustomer,
  createPartnerKey,
  getPartnerKey,
  inviteFirstAdmin,
  listCustomers,
  listSentRequests,
  releaseCustomer,
  requestSupervision,
  revokePartnerKey,
  withdrawRequest,
} from '../../../../src/contract/api/customers.ts'
import { listGateways } from '../../../../src/contract/api/gateways.ts'
import { createPartnerCompany, listPartnerCompanies } from '../../../../src/contract/api/partner.ts'
import { loadSample } from '../../../../src/contract/api/sample.ts'
import {
  acceptSupervision,
  declineSupervision,
  endSupervision,
  getSupervision,
} from '../../../../src/contract/api/supervision.ts'
import { signInWithToken } from '../../../../src/contract/api/token-entry.ts'
import { createCaller } from '../../../support/api.ts'
import { createPartner, type Partner } from '../../../support/partner.ts'
import { createClock, startServer, type Account, type TestServer } from '../../../support/server.ts'

const clock = createClock()
let server: TestServer
beforeAll(async () => void (server = await startServer({}, { clock })))
afterAll(() => server.stop())

const exchange = (msp_auth_token: string) =>
  server.request(signInWithToken, { body: { msp_auth_token } })

async function auditOf(company: { id: number }) {
  return server.services.db
    .selectFrom('audit_entries')
    .selectAll()
    .where('company_id', '=', company.id)
    .orderBy('id')
    .execute()
}

async function ask({ manager }: Partner, admin: Account) {
  const { id } = await manager.call(requestSupervision, { body: { email: admin.email } })
  return { params: { id } }
}

describe('a customer manager', () => {
  test('pages through and searches 500 customers', async () => {
    const { manager } = await createPartner(server)
    const { db } = server.services
    const created_at = clock.now()
    const names = Array.from({ length: 499 }, (_, at) => `Customer ${String(at).padStart(3, '0')}`)
    const rows = await db
      .insertInto('companies')
      .values(names.map((name) => ({ name, time_zone: 'UTC', billing_tier: 4, created_at })))
      .returning('id as company_id')
      .execute()
    const manager_company_id = manager.company.id
    await db
      .insertInto('supervisions')
      .values(rows.map((row) => ({ ...row, manager_company_id, created_at })))
      .execute()
    await manager.call(addCustomer, {
      body: { customer: { name: '100% A', external_id: 'CRM-7' } },
    })

    const [pagination, last] = await manager.call(listCustomers, { query: { page: 20 } })
    expect(pagination).toEqual({ page: 20, items: 25, count: 500, pages: 20 })
    expect(last.map(({ name }) => name)).toEqual(names.slice(-25))
    const found = async (search: string) =>
      (await manager.call(listCustomers, { query: { search } }))[1].map(({ name }) => name)
    expect(await found('customer 123')).toEqual(['Customer 123'])
    expect(await found('crm-7')).toEqual(['100% A'])
    expect(await found('%')).toEqual(['100% A'])
    expect(await found('_')).toEqual([])
  })

  test('is told what is wrong with a new customer, and none is made', async () => {
    const { manager, addCompany } = await createPartner(server)
    await addCompany('First', 'one')
    const wrong = {
      name: { name: ' ' },
      external_id: { name: 'Second', external_id: ' one ' },
      time_zone: { name: 'Second', time_zone: 'Mars/Olympus' },
      admin_email: { name: 'Second', admin_email: manager.email },
    }
    for (const [field, customer] of Object.entries(wrong)) {
      const response = await manager.request(addCustomer, { body: { customer } })
      expect(response.status).toBe(422)
      expect(Object.keys((await response.json()).errors)).toEqual([field])
    }
    expect((await manager.call(listCustomers))[0].count).toBe(1)
  })

  test('invites a first admin with the company or later, but never a second', async () => {
    const { manager, addCompany } = await createPartner(server)
    const customer = { name: 'With Admin', admin_email: 'first@customer.example' }
    await manager.call(addCustomer, { body: { customer } })
    const params = { customer: (await addCompany()).id }
    await manager.call(inviteFirstAdmin, { params, body: { email: 'later@customer.example' } })
    await expect.poll(() => server.logged.join()).toContain('Mail to first@customer.example')
    await expect.poll(() => server.logged.join()).toContain('Mail to later@customer.example')

    const [partner, admin] = [await createPartner(server), await server.signUp()]
    await admin.call(acceptSupervision, await ask(partner, admin))
    const second = {
      params: { customer: admin.company.id },
      body: { email: 'second@customer.example' },
    }
    expect((await partner.manager.request(inviteFirstAdmin, second)).status).toBe(409)
    expect((await manager.request(inviteFirstAdmin, second)).status).toBe(404)
  })
})

describe('supervision of an existing company', () => {
  test('begins only when its admin accepts, and both logs say so', async () => {
    const [partner, admin] = [await createPartner(server), await server.signUp()]
    const look = { params: { companyId: admin.company.id } }
    const request = await ask(partner, { ...admin, email: ` ${admin.email.toUpperCase()} ` })
    await expect.poll(() => server.logged.join()).toContain(`Mail to ${admin.email}`)
    expect((await partner.manager.request(listGateways, look)).status).toBe(403)
    await expect(partner.mint(admin.company)).rejects.toMatchObject({ status: 404 })
    expect((await (await server.signUp()).request(acceptSupervision, request)).status).toBe(404)

    await admin.call(acceptSupervision, request)
    expect((await partner.manager.request(listGateways, look)).status).toBe(200)
    expect(await admin.call(getSupervision)).toMatchObject({
      supervisors: [{ name: 'Test Provider' }],
      requests: [],
    })
    for (const { company } of [admin, partner.manager]) {
      const entry = (await auditOf(company)).at(-1)
      expect(entry).toMatchObject({ action: 'supervision_accepted', actor: admin.email })
    }
  })

  test('looks the same to the manager for an unknown address as for one that declined', async () => {
    const [partner, admin] = [await createPartner(server), await server.signUp()]
    await admin.call(declineSupervision, await ask(partner, admin))
    await ask(partner, { ...admin, email: 'nobody@customer.example' })
    const again = await ask(partner, admin)

    const [, [unknown, declined]] = await partner.manager.call(listSentRequests)
    expect(declined).toEqual({ ...unknown, id: again.params.id, email: admin.email })
    expect((await admin.call(getSupervision)).requests).toEqual([])
    expect((await admin.request(acceptSupervision, again)).status).toBe(404)
  })

  test('cannot be accepted once withdrawn or lapsed', async () => {
    const [partner, admin] = [await createPartner(server), await server.signUp()]
    const withdrawn = await ask(partner, admin)
    await partner.manager.call(withdrawRequest, withdrawn)
    expect((await admin.request(acceptSupervision, withdrawn)).status).toBe(404)

    const lapsed = await ask(partner, admin)
    await server.services.db
      .updateTable('supervision_requests')
      .set({ expires_at: clock.now() })
      .where('id', '=', lapsed.params.id)
      .execute()
    expect((await admin.request(acceptSupervision, lapsed)).status).toBe(404)
    expect((await partner.manager.call(listSentRequests))[1]).toEqual([])
  })

  test.each(['admin', 'manager'])(
    'is ended by the %s, with its sessions and tokens',
    async (side) => {
      const [partner, admin] = [await createPartner(server), await server.signUp()]
      const { manager } = partner
      await admin.call(acceptSupervision, await ask(partner, admin))
      const technician = await partner.enter(admin.company)
      const unused = await partner.mint(admin.company)

      if (side === 'admin')
        await admin.call(endSupervision, { params: { provider: manager.company.uuid } })
      else await manager.call(releaseCustomer, { params: { customer: admin.company.uuid } })
      expect((await technician.request(listGateways)).status).toBe(401)
      expect((await exchange(unused.msp_auth_token)).status).toBe(401)
      expect((await manager.call(listCustomers))[1]).toEqual([])
      expect((await auditOf(admin.company)).at(-1)?.action).toBe('supervision_ended')
    },
  )
})

describe('the partner API', () => {
  test('keeps only a hash of the key, and shows only its end again', async () => {
    const { manager, key } = await createPartner(server)
    const stored = await server.services.db.selectFrom('partner_keys').selectAll().execute()
    expect(JSON.stringify(stored)).not.toContain(key.slice(-20))
    expect((await manager.call(getPartnerKey)).partner_key).toEqual({
      last_characters: key.slice(-4),
      created_at: clock.now().toISOString(),
    })
  })

  test.each([
    ['rotating', (manager: Account) => manager.call(createPartnerKey), 'partner_key_rotated'],
    ['revoking', (manager: Account) => manager.call(revokePartnerKey), 'partner_key_revoked'],
  ])('%s the key ends it, its sessions and its unused tokens', async (_, change, action) => {
    const { manager, api, addCompany, enter, mint } = await createPartner(server)
    const company = await addCompany()
    const [technician, unused] = [await enter(company), await mint(company)]
    await change(manager)

    expect((await api.request(listPartnerCompanies)).status).toBe(401)
    expect((await technician.request(listGateways)).status).toBe(401)
    expect((await exchange(unused.msp_auth_token)).status).toBe(401)
    expect((await manager.call(listCustomers))[0].count).toBe(1)
    expect((await auditOf(manager.company)).at(-1)?.action).toBe(action)
  })

  test('takes no session token for a key, and no key for a session token', async () => {
    const { manager, api } = await createPartner(server)
    expect((await manager.request(listPartnerCompanies)).status).toBe(401)
    expect((await api.request(listCustomers)).status).toBe(401)
  })

  test('makes one company for an external id, however many calls come at once', async () => {
    const [{ api }, other] = [await createPartner(server), await createPartner(server)]
    const body = { company: { name: 'Once', external_id: 'crm-1' } }
    const responses = await Promise.all(
      [1, 2, 3].map(() => api.request(createPartnerCompany, { body })),
    )
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 201])

    const [, listed] = await api.call(listPartnerCompanies, { query: { external_id: 'crm-1' } })
    expect(listed).toHaveLength(1)
    for (const response of responses) expect(await response.json()).toEqual(listed[0])
    expect((await other.addCompany('Once', 'crm-1')).uuid).not.toBe(listed[0]!.uuid)
    for (const uuid of [listed[0]!.uuid, 'not-a-uuid']) {
      await expect(other.mint({ uuid })).rejects.toMatchObject({ status: 404 })
    }
  })

  test('mints a token that names a technician, works once and lapses', async () => {
    const { addCompany, mint } = await createPartner(server)
    const company = await addCompany()
    await expect(mint(company, { technician: ' ' })).rejects.toMatchObject({ status: 422 })
    const [used, late] = [await mint(company), await mint(company)]
    expect((await auditOf(company)).at(-1)).toMatchObject({
      action: 'msp_token_created',
      actor_company: 'Test Provider',
      details: { technician: 'Test Technician', read_only: false },
    })

    expect((await exchange(used.msp_auth_token)).status).toBe(200)
    expect((await exchange(used.msp_auth_token)).status).toBe(401)
    clock.advance(late.expires_in * 1000)
    expect((await exchange(late.msp_auth_token)).status).toBe(401)
  })

  test('opens one company, and for reading alone when asked', async () => {
    const { addCompany, enter } = await createPartner(server)
    const [company, other] = [await addCompany(), await addCompany()]
    const reader = await enter(company, { read_only: true })
    expect((await reader.request(listGateways)).status).toBe(200)
    expect((await reader.request(loadSample)).status).toBe(403)
    expect((await createCaller(server.url, reader.token, other).request(listGateways)).status).toBe(
      403,
    )
  })
})
