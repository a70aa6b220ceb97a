import { msg } from '../../../src/core/i18n/message.ts'
import { addCustomer, listCustomers, releaseCustomer } from '../../../src/core/wire/customers.ts'
import { checkFields, notFound } from '../http/refusal.ts'
import { route, type Route } from '../http/route.ts'
import { ensureCustomer } from './add-customer.ts'
import { findCustomer, findCustomers } from './directory.ts'
import { partWays } from './part-ways.ts'

export const customerRoutes: Route[] = [
  route(listCustomers, { access: 'manager' }, ({ services, company, query }) =>
    findCustomers(services.db, company.id, query),
  ),

  route(addCustomer, { access: 'manager', status: 201 }, async (call) => {
    const { customer, created } = await ensureCustomer(call, call.body.customer)
    const taken = msg('{name} already has this external ID', { name: customer.name })
    checkFields({ external_id: created ? undefined : taken })
    return customer
  }),

  route(releaseCustomer, { access: 'manager' }, async (call) => {
    const { services, company: provider, params } = call
    const customer = await findCustomer(services.db, provider.id, params)
    if (!customer) throw notFound()
    await partWays(call, { provider, customer })
  }),
]
