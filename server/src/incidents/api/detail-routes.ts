import type { Selectable } from 'kysely'
import {
  commentOnIncident,
  getIncident,
  listIncidentEndpoints,
  listIncidentHistory,
  type IncidentHistoryEntry,
} from '../../../../src/contract/api/incident-detail.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { nextSteps } from '../../../../src/contract/rules/next-steps.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { route } from '../../tenancy/access/route.ts'
import { timeZoneProblem } from '../../tenancy/companies/time-zone.ts'
import { evidenceOf, readLatestFindings, readTimeline } from '../read/detail.ts'
import { readEndpoints } from '../read/endpoints.ts'
import { findRow, present } from '../read/read-incidents.ts'
import { readerOf, requireEndpoints } from '../read/reader.ts'
import { threatOf } from '../read/threat.ts'
import { auditIncidents } from './decide.ts'

const DETAILED_ENDPOINTS = 100
const READS = { access: 'user', scope: 'incidents:read' } as const

function entryOf({
  id,
  at,
  action,
  actor,
  text,
}: Selectable<Tables['incident_history']>): IncidentHistoryEntry {
  return { id, at: at.toISOString(), action, actor, text }
}

const detail = route(getIncident, READS, async (call) => {
  const { timezone = call.company.time_zone } = call.query
  checkFields({ timezone: timeZoneProblem(timezone) })
  const reader = await readerOf(call)
  const row = await findRow(reader, call.params.incidentUuid)
  const [incident] = await present(reader, [row], DETAILED_ENDPOINTS)
  if (!incident) throw notFound()
  const findings = await readLatestFindings(reader, row)
  const kinds = findings.map(({ evidence }) => evidence.kind)
  return {
    incident,
    threat: threatOf(reader, incident, findings),
    evidence: findings.map((finding) => evidenceOf(reader, finding)),
    timeline: await readTimeline(reader, row, timezone),
    next_steps: nextSteps(incident, kinds).map(reader.translate),
  }
})

const endpoints = route(listIncidentEndpoints, READS, async (call) => {
  const reader = await readerOf(call)
  requireEndpoints(reader)
  const { id, endpoint_count } = await findRow(reader, call.params.incidentUuid)
  const page = await readEndpoints(reader.db, [id], pageWindow(call.query))
  return pagedReply(call.query, endpoint_count, page.get(id) ?? [])
})

const history = route(listIncidentHistory, READS, async (call) => {
  const { id } = await findRow(await readerOf(call), call.params.incidentUuid)
  const entries = call.db
    .selectFrom('incident_history')
    .selectAll()
    .where('incident_id', '=', id)
    .orderBy('id', 'desc')
  return readPage(entries, call.query, entryOf)
})

const comment = route(
  commentOnIncident,
  { access: 'user', scope: 'incidents:write', status: 201 },
  async (call) => {
    const { clock, live } = call.services
    const text = call.body.text.trim()
    if (!text) checkFields({ text: msg('Write a comment') })
    const { id } = await findRow(await readerOf(call), call.params.incidentUuid)
    const entry = await call.db
      .insertInto('incident_history')
      .values({
        company_id: call.db.companyId,
        incident_id: id,
        at: clock.now(),
        action: 'commented',
        actor: call.caller.label,
        text,
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    await auditIncidents(call, call.db, 'incident_commented', [id])
    live.publish(call.company.id, ['incidents', 'audit'])
    return entryOf(entry)
  },
)

export const incidentDetailRoutes = [detail, endpoints, history, comment]
