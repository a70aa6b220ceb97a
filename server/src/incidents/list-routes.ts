import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { INCIDENT_STATES, SEVERITIES } from '../../../src/core/rules/incidents.ts'
import { THREAT_TYPES } from '../../../src/core/rules/threats.ts'
import {
  countIncidents,
  listIncidents,
  setIncidentStates,
  type Incident,
  type IncidentSelection,
} from '../../../src/core/wire/incidents.ts'
import { pagedReply, pageWindow } from '../http/paging.ts'
import { checkFields } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { withCompanyLock } from '../ingest/company-lock.ts'
import { exportRoute } from './export.ts'
import { incidentFilter, incidentTypes, matchingContacts } from './filter.ts'
import { findRows, present, readRows } from './read.ts'
import { readerOf, type Reader } from './reader.ts'
import { setState } from './states.ts'

const LISTED_ENDPOINTS = 3
const READS = { access: 'user', reads: true } as const

async function countRows({ db }: Reader, which: RawBuilder<boolean>): Promise<number> {
  const { rows } = await sql<{
    count: number
  }>`select count(*) from incidents where ${which}`.execute(db)
  return rows[0]?.count ?? 0
}

async function withMatchingContacts(
  reader: Reader,
  filters: IncidentSelection,
  incidents: Incident[],
): Promise<Incident[]> {
  const { rows } = await sql<{ id: string; count: number }>`
    select id, ${await matchingContacts(reader, filters)} as count from incidents
    where company_id = ${reader.companyId} and id = any(${incidents.map(({ id }) => id)}::uuid[])
  `.execute(reader.db)
  const counts = new Map(rows.map(({ id, count }) => [id, count]))
  return incidents.map((incident) => ({ ...incident, matching_contacts: counts.get(incident.id) }))
}

const list = route(listIncidents, READS, async (call) => {
  const { body } = call
  const reader = await readerOf(call)
  const which = await incidentFilter(reader, body)
  const rows = await readRows(reader, which, { ...pageWindow(body), order: body.order })
  const incidents = await present(reader, rows, LISTED_ENDPOINTS)
  return pagedReply(
    body,
    rows[0]?.total ?? (await countRows(reader, which)),
    body.count_matching ? await withMatchingContacts(reader, body, incidents) : incidents,
  )
})

const count = route(countIncidents, READS, async (call) => {
  const reader = await readerOf(call)
  const { rows } = await sql<{ names: string[]; count: number }>`
    select array[state, severity::text] || ${await incidentTypes(reader, call.body)} as names,
      count(*) from incidents
    where ${await incidentFilter(reader, call.body)} group by 1
  `.execute(reader.db)
  const sumOf = (groups: typeof rows): number => groups.reduce((sum, group) => sum + group.count, 0)
  const tally = (names: readonly string[]): Record<string, number> =>
    Object.fromEntries(
      names.map((name) => [name, sumOf(rows.filter((row) => row.names.includes(name)))]),
    )
  return {
    total: sumOf(rows),
    states: tally(INCIDENT_STATES),
    types: tally(THREAT_TYPES),
    severities: tally(SEVERITIES),
  }
})

const setStates = route(setIncidentStates, { access: 'user' }, async (call) => {
  const { services, company, caller } = call
  const { ids, state } = call.body
  const reason = call.body.reason?.trim() || undefined
  if (state === 'muted' && !reason) checkFields({ reason: msg('Give a reason for muting') })
  await findRows(await readerOf(call), ids)
  const decision = { actor: caller.label, reason, at: services.clock.now() }
  const changed = await withCompanyLock(services.db, company.id, (db) =>
    setState(db, company.id, sql<boolean>`id = any(${ids}::uuid[])`, state, decision),
  )
  services.live.publish(company.id, ['incidents'])
  return { changed }
})

export const listRoutes = [list, count, exportRoute, setStates]
