import { sql } from 'kysely'
import * as api from '../../../../src/contract/api/incident-queue.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { UUID } from '../../platform/database/uuid.ts'
import { pagedReply } from '../../platform/http/paging.ts'
import { checkFields, forbidden, notFound } from '../../platform/http/refusal.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import { checkDecision, decide } from '../api/decide.ts'
import { describeIncidents } from './describe.ts'
import { numberChanges, readChanges } from './feed.ts'
import { incidentsInReach, inReach } from './in-reach.ts'
import { selectQueue } from './select.ts'

const READS = { access: 'user', scope: 'incidents:read' } as const
const CHANGES_PER_PAGE = 100
const MOST_ASSIGNEES = 500
const BAD_CURSOR = msg('This is not a cursor that the feed gave')

const list = route(api.listIncidentQueue, READS, async (call) => {
  const { keys, total } = await selectQueue(call, call.query)
  const incidents = await describeIncidents(call, keys)
  const page = keys.flatMap(({ id }) => incidents.get(id) ?? [])
  return pagedReply(call.query, total, page)
})

const change = route(
  api.changeIncidents,
  { access: 'user', scope: 'incidents:write' },
  async (call) => {
    const { services, body } = call
    checkDecision(body)
    const wanted = [...new Set(body.ids.map((id) => id.toLowerCase()))]
    if (!wanted.every((id) => UUID.test(id))) throw notFound()
    const { rows } = await sql<{ company_id: number; rights: string; ids: string[] }>`
      with ${inReach(call)}
      select company_id, rights, array_agg(id::text) as ids
      from ${incidentsInReach(sql`id = any(${wanted}::uuid[])`)} group by 1, 2 order by 1
    `.execute(services.db)
    if (rows.flatMap(({ ids }) => ids).length < wanted.length) throw notFound()
    if (rows.some(({ rights }) => rights === 'read_only')) throw forbidden()
    let changed = 0
    for (const { company_id, ids } of rows)
      changed += await decide(call, company_id, { ...body, ids })
    return { changed }
  },
)

const assignees = route(api.listAssignees, READS, async (call) => {
  const { db, caller } = call
  // A technician who came by a token is shown nobody's address.
  const colleagues = caller.msp ? sql`` : sql`union select email from ${db.table('users')}`
  const { rows } = await sql<{ name: string }>`
    with ${inReach(call)}
    select assignee as name from ${incidentsInReach(sql`state = 'open' and assignee is not null`)}
    union select ${caller.label}::text ${colleagues} order by 1 limit ${MOST_ASSIGNEES}
  `.execute(db)
  return { me: caller.label, assignees: rows.map(({ name }) => name) }
})

const feed = route(api.listIncidentChanges, READS, async (call) => {
  const { items: limit = CHANGES_PER_PAGE, sample = false } = call.query
  // A script's first call has an empty variable for it.
  const cursor = call.query.cursor || '0'
  checkFields({ cursor: /^(now|\d{1,16})$/.test(cursor) ? undefined : BAD_CURSOR })
  let numbered = await numberChanges(call)
  if (cursor === 'now') {
    while (!numbered.isComplete) numbered = await numberChanges(call)
    return { changes: [], cursor: String(numbered.last), has_more: false }
  }
  const after = Number(cursor)
  checkFields({ cursor: after > numbered.last ? BAD_CURSOR : undefined })
  const found = await readChanges(call, { after, limit: limit + 1, sample })
  const changes = found.slice(0, limit)
  const has_more = found.length > limit || !numbered.isComplete
  return { changes, cursor: changes.at(-1)?.cursor ?? cursor, has_more }
})

export const queueRoutes: Route[] = [list, change, assignees, feed]
