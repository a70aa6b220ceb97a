import { listCustomers } from '../../contract/api/customers.ts'
import { MAX_PAGE_SIZE } from '../../contract/api/paging.ts'
import { listCustomerGroups } from '../../contract/api/technicians.ts'
import { isStaff } from '../runtime/forms/permissions.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { SessionUser } from '../runtime/session/user.ts'
import type { Session } from '../runtime/session/types.ts'

export interface Named {
  id: number
  name: string
}

/** What a provider's channel can be routed to. */
export interface Audience {
  groups: Named[]
  customers: Named[]
}

export function mayRoute(user: SessionUser | undefined, companyId: number | undefined): boolean {
  return user?.role === 'customer_manager' && isStaff(user, companyId)
}

/** Null for anyone but a customer manager in their own company. */
export function createAudience(session: Session): Loader<Audience | null> {
  return createLoader(session, {
    topics: ['company'],
    async load({ call }) {
      if (!mayRoute(session.$user.get(), session.$company.get()?.id)) return null
      const { groups } = await call(listCustomerGroups)
      const customers: Named[] = []
      for (let page = 1; ; page++) {
        const query = { page, items: MAX_PAGE_SIZE }
        const [{ pages }, items] = await call(listCustomers, { query })
        customers.push(...items)
        if (page >= pages) return { groups, customers }
      }
    },
  })
}
