import { atom, type ReadableAtom } from 'nanostores'
import { createPagedList, type PagedList } from '../loader/paged-list.ts'
import type { Session } from '../session/types.ts'
import { listCustomers } from '../wire/customers.ts'
import type { Customer } from '../wire/partner.ts'

export interface CustomerDirectory {
  list: PagedList<Customer>
  /** What the list is narrowed to. */
  $search: ReadableAtom<string>
  /** Takes effect once typing pauses. */
  search(text: string): void
  dispose(): void
}

const TYPING_PAUSE_MS = 200

/** A manager's customers by name, a page at a time. */
export function createCustomerDirectory(session: Session, pageSize: number): CustomerDirectory {
  const $search = atom('')
  let cancelSearch: (() => void) | undefined
  const list = createPagedList(session, {
    pageSize,
    filters: [$search],
    topics: ['company'],
    load: ({ call }, page) =>
      call(listCustomers, { query: { ...page, search: $search.get() || undefined } }),
  })

  return {
    list,
    $search,
    search(text) {
      cancelSearch?.()
      const apply = (): void => $search.set(text.trim())
      cancelSearch = session.environment.clock.after(TYPING_PAUSE_MS, apply)
    },
    dispose: () => cancelSearch?.(),
  }
}
