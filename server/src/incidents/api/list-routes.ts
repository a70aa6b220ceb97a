import { sql } from 'kysely'
import {
  countIncidents,
  listIncidents,
  setIncidentStates,
} from '../../../../src/contract/api/incidents.ts'
import { INCIDENT_STATES, SEVERITIES } from '../../../../src/contract/rules/incidents.ts'
import { THREAT_TYPES } from '../../../../src/contract/rules/threats.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { route } from '../../tenancy/access/route.ts'
import { incidentTypes, selectIncidents } from '../read/filter.ts'
import { presentMatching } from '../read/matching-contacts.ts'
import { findRows, present, readRows } from '../read/read-incidents.ts'
import { readerOf } from '../read/reader.ts'
import { sumOf, tally, type IncidentGroup } from '../read/tally.ts'
import { checkDecision, decide } from './decide.ts'
import { exportRoute } from './export-routes.ts'

const LISTED_ENDPOINTS = 3
const READS = { access: 'user', reads: true, scope: 'incidents:read' } as const

const list = route(listIncidents, READS, async (call) => {
  const { body } = call
  const reader = await readerOf(call)
  const { rows, total } = await readRows(reader, body, pageWindow(body))
  const incidents = body.count_matching
    ? await presentMatching(reader, body, rows, LISTED_ENDPOINTS)
    : await present(reader, rows, LISTED_ENDPOINTS)
  return pagedReply(body, total, incidents)
})

const count = route(countIncidents, READS, async (call) => {
  const reader = await readerOf(call)
  const types = await incidentTypes(reader, call.body)
  const groups = await selectIncidents(
    reader,
    call.body,
    (incidents) => sql<IncidentGroup>`
      select state, severity, ${types} as types, count(*) from ${incidents} group by 1, 2, 3
    `,
  )
  return {
    total: sumOf(groups),
    states: tally(groups, 'state', INCIDENT_STATES),
    types: tally(groups, 'types', THREAT_TYPES),
    severities: tally(groups, 'severity', SEVERITIES),
  }
})

const setStates = route(
  setIncidentStates,
  { access: 'user', scope: 'incidents:write' },
  async (call) => {
    checkDecision(call.body)
    await findRows(await readerOf(call), call.body.ids)
    return { changed: await decide(call, call.company.id, call.body) }
  },
)

export const incidentListRoutes = [list, count, exportRoute, setStates]
