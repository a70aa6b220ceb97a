import { listAuditEntries } from '../../../../src/contract/api/audit-log.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { route } from '../access/route.ts'
import { matchesSearch } from './search.ts'

export const auditLogRoute = route(listAuditEntries, { access: 'admin' }, ({ db, query }) => {
  const matching = db
    .selectFrom('audit_entries')
    .where(matchesSearch(query))
    .select(['id', 'created_at', 'action', 'actor', 'actor_company', 'address', 'details'])
    .orderBy('id', 'desc')
  return readPage(matching, query, (row) => ({ ...row, created_at: row.created_at.toISOString() }))
})
