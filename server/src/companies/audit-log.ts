import { listAuditEntries } from '../../../src/core/wire/audit-log.ts'
import { contains } from '../database/contains.ts'
import { pagedReply, pageWindow } from '../http/paging.ts'
import { route } from '../http/route.ts'

const SEARCHED = ['actor', 'actor_company', 'action', 'address', 'details']

export const auditLogRoute = route(listAuditEntries, { access: 'admin' }, async (call) => {
  const { services, company, query } = call
  const { limit, offset } = pageWindow(query)
  const matching = services.db
    .selectFrom('audit_entries')
    .where('company_id', '=', company.id)
    .where(({ or }) =>
      or([
        contains(SEARCHED, query.search),
        contains(['action'], query.search?.replaceAll(' ', '_')),
      ]),
    )
  const rows = await matching
    .select(['id', 'created_at', 'action', 'actor', 'actor_company', 'address', 'details'])
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset)
    .execute()
  const { count } = await matching
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  const entries = rows.map((row) => ({ ...row, created_at: row.created_at.toISOString() }))
  return pagedReply(query, count, entries)
})
