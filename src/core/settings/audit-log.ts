import { atom, type WritableAtom } from 'nanostores'
import { createPagedList, type PagedList } from '../runtime/loader/paged-list.ts'
import type { Session } from '../runtime/session/types.ts'
import { listAuditEntries, type AuditEntry } from '../../contract/api/audit-log.ts'
import { alternativesTo } from './audit-search.ts'

interface AuditLog {
  list: PagedList<AuditEntry>
  $search: WritableAtom<string>
}

export function createAuditLog(session: Session): AuditLog {
  const $search = atom('')
  const list = createPagedList(session, {
    topics: ['audit', 'users', 'company'],
    filters: [$search, session.$language],
    load: ({ call }, page) => {
      const search = $search.get().trim()
      const filter = search ? { search, ...alternativesTo(search, session.translate) } : {}
      return call(listAuditEntries, { query: { ...page, ...filter } })
    },
  })
  return { list, $search }
}
