import {
  addCustomer,
  inviteFirstAdmin,
  listCustomers,
  releaseCustomer,
} from '../../../../src/contract/api/customers.ts'
import { previewRelease } from '../../../../src/contract/api/offboarding.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { customerRules } from '../../../../src/contract/rules/validation-customer.ts'
import { checkFields, notFound, Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { route, type Route } from '../access/route.ts'
import { forCompany } from '../companies/company-db.ts'
import { refersTo } from '../companies/reference.ts'
import { INVITATION_LIMIT } from '../invitations/invite.ts'
import { previewOffboarding } from '../offboarding/affected.ts'
import { ensureCustomer } from './add-customer.ts'
import { findCustomer, findCustomers } from './directory.ts'
import { hasAdmin, inviteAdmin } from './first-admin.ts'
import { checkReachable, removeSupervision } from './remove-supervision.ts'

function blameAdminEmail(error: unknown): never {
  if (!(error instanceof Refusal) || !error.fields?.email) throw error
  throw new Refusal(error.status, error.code, error.reason, { admin_email: error.fields.email })
}

export const customerRoutes: Route[] = [
  route(
    listCustomers,
    { access: 'technician', scope: 'customers:read' },
    ({ services, caller, query }) => findCustomers(services.db, caller, query),
  ),

  route(addCustomer, { access: 'manager', scope: 'customers:write', status: 201 }, async (call) => {
    const { admin_email: email = '', ...form } = call.body.customer
    checkFields({ admin_email: customerRules.admin_email(email) })
    const invites = email.trim() !== ''
    if (invites) await limit(call, INVITATION_LIMIT, call.company.id)
    let invitation_link: string | undefined
    const { customer, created } = await ensureCustomer(call, form, async (db, company) => {
      if (invites)
        invitation_link = await inviteAdmin(call, db, company, email).catch(blameAdminEmail)
    })
    const taken = msg('{name} already has this external ID', { name: customer.name })
    checkFields({ external_id: created ? undefined : taken })
    return { ...customer, invitation_link }
  }),

  route(inviteFirstAdmin, { access: 'manager', scope: 'customers:write' }, async (call) => {
    const { services, company: provider, params, body } = call
    const customer = refersTo(params.customer, provider)
      ? { ...provider, has_admin: await hasAdmin(call.db) }
      : await findCustomer(services.db, provider.id, params)
    if (!customer) throw notFound()
    if (customer.has_admin) {
      throw new Refusal(409, 'has_admin', msg('This company has an admin, who invites its users'))
    }
    await limit(call, INVITATION_LIMIT, provider.id)
    const invitation_link = await forCompany(services.db, customer.id).inTransaction((db) =>
      inviteAdmin(call, db, customer, body.email),
    )
    return { invitation_link }
  }),

  route(previewRelease, { access: 'manager' }, async ({ services, company: provider, params }) => {
    const customer = await findCustomer(services.db, provider.id, params)
    if (!customer) throw notFound()
    const db = forCompany(services.db, customer.id)
    await checkReachable(db, provider.id)
    return { items: await previewOffboarding(services, db, { provider_id: provider.id }) }
  }),

  route(releaseCustomer, { access: 'manager', scope: 'customers:write' }, async (call) => {
    const { services, company: provider, params } = call
    const customer = await findCustomer(services.db, provider.id, params)
    if (!customer) throw notFound()
    await removeSupervision(call, { provider, customer })
  }),
]
