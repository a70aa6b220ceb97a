import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateText } from '../../../../src/contract/rules/validation.ts'
import {
  createMspToken,
  createPartnerCompany,
  createProviderToken,
  getCustomerCollectorKey,
  listPartnerCompanies,
  revokeTechnician,
  type TokenReply,
  type TokenRequest,
} from '../../../../src/contract/api/partner.ts'
import { collectorKey } from '../companies/collector-key.ts'
import type { CompanyReference } from '../companies/reference.ts'
import { addHolder } from '../offboarding/holders.ts'
import { asProvider, reachableCustomers } from '../sessions/reach.ts'
import { endTechnicianSessions } from '../sessions/end-sessions.ts'
import { isRecentRenewal, PARTNER_ACTOR } from '../sessions/renewals.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { route, type Route } from '../access/route.ts'
import { ENTRY_TOKEN_LIFETIME_MS, issueMspToken } from '../sessions/entry-tokens.ts'
import { ensureCustomer } from './add-customer.ts'
import { findCustomers } from './directory.ts'
import { spendQuota } from './limits.ts'
import { admitPartner, findPartner, wrongKey } from './partner-key.ts'

function actorOf(provider: CompanyRow): { actor: string; actorCompany: string } {
  return { actor: PARTNER_ACTOR, actorCompany: provider.name }
}

function technicianNamed(name: string): string {
  checkFields({ technician: validateText(name, msg('Technician'), { max: 255 }) })
  return name.trim()
}

async function customerNamed(
  db: Database,
  providerId: number,
  named: CompanyReference,
): Promise<CompanyRow> {
  const [company] = await reachableCustomers(db, asProvider(providerId), named)
  if (!company) throw notFound()
  return company
}

/** A token for one customer or, with none named, for all. */
async function mint(
  call: Call<string, unknown, TokenRequest>,
  customer?: string,
): Promise<TokenReply> {
  const { services, ip, body } = call
  const { provider, managerId } = await admitPartner(call)
  const technician = technicianNamed(body.technician)
  const company =
    customer === undefined ? provider : await customerNamed(services.db, provider.id, customer)
  await spendQuota(call, 'tokens', provider.id)

  const readOnly = body.read_only ?? false
  const token = await services.db.transaction().execute(async (db) => {
    // Held until the token is stored, so that a rotation cannot miss it.
    if (!(await findPartner(db, call.bearer))) throw wrongKey()
    const within = { ...services, db }
    const grant = { managerCompanyId: provider.id, companyId: company.id, technician, readOnly }
    if (!(await isRecentRenewal(within, 'msp_token_created', grant, ip))) {
      const source = { services: within, ip, company, ...actorOf(provider) }
      await audit(source, 'msp_token_created', { technician, read_only: readOnly })
    }
    return issueMspToken(within, managerId, { ...grant, embedded: body.embedded })
  })
  const query = new URLSearchParams({ msp_auth_token: token, 'supervised-company': company.uuid })
  return {
    msp_auth_token: token,
    expires_in: ENTRY_TOKEN_LIFETIME_MS / 1000,
    url: `${services.settings.publicUrl}/account/msp-redirection?${query}`,
  }
}

export const partnerRoutes: Route[] = [
  route(listPartnerCompanies, { access: 'key' }, async (call) => {
    const { provider } = await admitPartner(call)
    return findCustomers(call.services.db, asProvider(provider.id), call.query)
  }),

  route(createPartnerCompany, { access: 'key', status: 201 }, async (call) => {
    const { services, ip, body, reply } = call
    const { provider } = await admitPartner(call)
    const source = { services, ip, company: provider, ...actorOf(provider) }
    const { customer, created } = await ensureCustomer(source, body.company)
    if (!created) reply.code(200)
    return customer
  }),

  route(createMspToken, { access: 'key', status: 201 }, (call) => mint(call, call.params.customer)),

  route(createProviderToken, { access: 'key', status: 201 }, (call) => mint(call)),

  route(getCustomerCollectorKey, { access: 'key' }, async (call) => {
    const { services, ip, params } = call
    const { provider } = await admitPartner(call)
    const company = await customerNamed(services.db, provider.id, params.customer)
    const key = await collectorKey(services, company)
    await addHolder(services.db, { provider, company }, 'collector_key')
    await audit({ services, ip, company, ...actorOf(provider) }, 'collector_key_read')
    return { custom_collector_api_key: key }
  }),

  route(revokeTechnician, { access: 'key', status: 200 }, async (call) => {
    const { services, ip, body } = call
    const { provider } = await admitPartner(call)
    const technician = technicianNamed(body.technician)
    const customer =
      body.company === undefined
        ? undefined
        : await customerNamed(services.db, provider.id, body.company)
    const ended = await endTechnicianSessions(services, provider.id, technician, customer?.id)
    for (const id of new Set([provider.id, ...ended])) {
      const source = { services, ip, company: { id }, ...actorOf(provider) }
      await audit(source, 'technician_sessions_ended', { technician })
      services.live.publish(id, ['audit'])
    }
    return { sessions_ended: ended.length }
  }),
]
