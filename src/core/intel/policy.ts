import { atom, type WritableAtom } from 'nanostores'
import {
  addPolicyException,
  getCompanyPolicy,
  getProviderPolicy,
  listInherited,
  listPolicyExceptions,
  removePolicyException,
  setProviderPolicy,
  type CompanyPolicy,
  type CustomerException,
  type Inherited,
  type PolicyKind,
  type ProviderPolicy,
} from '../../contract/api/policy.ts'
import { reloaded } from '../runtime/forms/reloaded.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../runtime/loader/paged-list.ts'
import type { Session } from '../runtime/session/types.ts'

const TOPICS = ['intel', 'company'] as const

/** Whether the company inherits a policy, or passes its own on. */
export function createCompanyPolicy(session: Session): Loader<CompanyPolicy> {
  return createLoader(session, { topics: TOPICS, load: ({ call }) => call(getCompanyPolicy) })
}

export interface Inheritance {
  list: PagedList<Inherited>
  $search: WritableAtom<string>
  /** These reject with an `ApiError`. */
  addException(part: Inherited, reason: string): Promise<void>
  removeException(part: Inherited): Promise<void>
}

export function createInheritance(session: Session, kinds: PolicyKind[]): Inheritance {
  const $search = atom('')
  const list = createPagedList(session, {
    pageSize: 10,
    topics: TOPICS,
    filters: [$search],
    load: ({ call }, page) =>
      call(listInherited, { query: { ...page, kinds, search: $search.get().trim() || undefined } }),
  })
  return {
    list,
    $search,
    async addException({ provider, id }, reason) {
      const params = { provider: provider.uuid, part: id }
      await session.call(addPolicyException, { params, body: { reason } })
      list.reload()
    },
    async removeException({ provider, id }) {
      await session.call(removePolicyException, { params: { provider: provider.uuid, part: id } })
      list.reload()
    },
  }
}

export interface Sharing extends Loader<ProviderPolicy> {
  exceptions: PagedList<CustomerException>
  /** Rejects with an `ApiError`. */
  change(body: Partial<ProviderPolicy>): Promise<void>
}

/** For a customer manager. */
export function createSharing(session: Session): Sharing {
  const loader = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(getProviderPolicy),
  })
  return {
    ...loader,
    exceptions: createPagedList(session, {
      topics: TOPICS,
      load: ({ call }, query) => call(listPolicyExceptions, { query }),
    }),
    async change(body) {
      await session.call(setProviderPolicy, { body })
      await reloaded(loader)
    },
  }
}
