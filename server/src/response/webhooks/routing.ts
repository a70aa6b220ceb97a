import type { Routing, WantedRouting } from '../../../../src/contract/api/webhooks.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { meets } from '../../tenancy/access/levels.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { CompanyReference } from '../../tenancy/companies/reference.ts'
import { groupNames } from '../../tenancy/providers/group-routes.ts'
import { reachableCustomers } from '../../tenancy/sessions/reach.ts'

const MANAGERS_ONLY = msg('Only a customer manager can change a channel for customers’ alerts')

/** The provider's other admins reach no customer, and could otherwise divert their alerts. */
export function requireManager({ caller, company }: SignedIn): void {
  if (!meets('manager', caller, company)) throw new Refusal(403, 'forbidden', MANAGERS_ONLY)
}

export async function readRouting(call: SignedIn, wanted: WantedRouting): Promise<Routing> {
  requireManager(call)
  const {
    own = true,
    all_customers = false,
    group_ids = [],
    company_ids = [],
    exceptions = [],
  } = wanted
  await groupNames(call.db, 'routing', group_ids)
  const named = [...company_ids, ...exceptions.map(({ company_id }) => company_id)]
  const customers = named.length > 0 ? await reachableCustomers(call.db, call.caller, ...named) : []
  const ids = new Map(
    customers.flatMap(({ id, uuid }) => [
      [String(id), id],
      [uuid, id],
    ]),
  )
  const idOf = (reference: CompanyReference): number =>
    ids.get(String(reference).toLowerCase()) ?? 0
  if (!named.every(idOf))
    checkFields({ routing: msg('One of these companies is not your customer') })
  if (new Set(exceptions.map(({ company_id }) => idOf(company_id))).size < exceptions.length) {
    checkFields({ routing: msg('A customer can have only one exception') })
  }
  const hasCustomers =
    all_customers ||
    group_ids.length + company_ids.length > 0 ||
    exceptions.some((one) => one.lowest_severity)
  if (!hasCustomers) checkFields({ routing: msg('Choose at least one group or customer') })
  return {
    own,
    all_customers,
    group_ids: [...new Set(group_ids)],
    company_ids: [...new Set(company_ids.map(idOf))],
    exceptions: exceptions.map(({ company_id, lowest_severity }) => ({
      company_id: idOf(company_id),
      lowest_severity,
    })),
  }
}

export async function customerIds(db: CompanyDb): Promise<number[]> {
  const rows = await acrossCompanies(db)
    .selectFrom('supervisions')
    .select('company_id')
    .where('manager_company_id', '=', db.companyId)
    .execute()
  return rows.map(({ company_id }) => company_id)
}

/** Without the customers and groups that have gone, so that it can be saved again as it is. */
export async function presentRouting(db: CompanyDb, routing: Routing): Promise<Routing> {
  const customers = new Set(await customerIds(db))
  const groups = await groupNames(db, 'routing', [])
  return {
    ...routing,
    group_ids: routing.group_ids.filter((id) => groups.has(id)),
    company_ids: routing.company_ids.filter((id) => customers.has(id)),
    exceptions: routing.exceptions.filter(({ company_id }) => customers.has(company_id)),
  }
}
