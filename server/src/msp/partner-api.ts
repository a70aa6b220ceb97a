import { msg } from '../../../src/core/i18n/message.ts'
import { validateText } from '../../../src/core/rules/validation.ts'
import {
  createMspToken,
  createPartnerCompany,
  listPartnerCompanies,
} from '../../../src/core/wire/partner.ts'
import { supervisedCompanies } from '../accounts/caller.ts'
import { audit } from '../audit/audit.ts'
import { UUID } from '../database/uuid.ts'
import { checkFields, notFound } from '../http/refusal.ts'
import { route, type Route } from '../http/route.ts'
import { ENTRY_TOKEN_LIFETIME_MS, issueMspToken } from '../tokens/entry-tokens.ts'
import { ensureCustomer } from './add-customer.ts'
import { findCustomers } from './directory.ts'
import { spendQuota } from './limits.ts'
import { admitPartner, findPartner, wrongKey } from './partner-key.ts'

const ACTOR = 'partner API'

export const partnerRoutes: Route[] = [
  route(listPartnerCompanies, { access: 'key' }, async (call) => {
    const { provider } = await admitPartner(call)
    return findCustomers(call.services.db, provider.id, call.query)
  }),

  route(createPartnerCompany, { access: 'key', status: 201 }, async (call) => {
    const { services, ip, body, reply } = call
    const { provider } = await admitPartner(call)
    const source = { services, ip, company: provider, actor: ACTOR, actorCompany: provider.name }
    const { customer, created } = await ensureCustomer(source, body.company)
    if (!created) reply.code(200)
    return customer
  }),

  route(createMspToken, { access: 'key', status: 201 }, async (call) => {
    const { services, ip, params, body } = call
    const { provider, managerId } = await admitPartner(call)
    checkFields({ technician: validateText(body.technician, msg('Technician'), { max: 255 }) })
    if (!UUID.test(params.uuid)) throw notFound()
    const [company] = await supervisedCompanies(services.db, provider.id, params)
    if (!company) throw notFound()
    await spendQuota(call, 'tokens', provider.id)

    const technician = body.technician.trim()
    const readOnly = body.read_only ?? false
    const token = await services.db.transaction().execute(async (db) => {
      // Held until the token is stored, so that a rotation cannot miss it.
      if (!(await findPartner(db, call.bearer))) throw wrongKey()
      const within = { ...services, db }
      const source = { services: within, ip, company, actor: ACTOR, actorCompany: provider.name }
      await audit(source, 'msp_token_created', { technician, read_only: readOnly })
      const grant = { managerCompanyId: provider.id, companyId: company.id, technician, readOnly }
      return issueMspToken(within, managerId, grant)
    })
    const query = new URLSearchParams({ msp_auth_token: token, 'supervised-company': company.uuid })
    return {
      msp_auth_token: token,
      expires_in: ENTRY_TOKEN_LIFETIME_MS / 1000,
      url: `${services.settings.publicUrl}/account/msp-redirection?${query}`,
    }
  }),
]
