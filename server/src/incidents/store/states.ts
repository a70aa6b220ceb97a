import { sql, type RawBuilder } from 'kysely'
import type { IncidentState } from '../../../../src/contract/rules/incidents.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { rowsOfIncident } from './of-incident.ts'
import type { ClosingRule } from './tables.ts'

const ACTIONS = { open: 'reopened', muted: 'muted', closed: 'closed' } as const

/** An entry of `reviewed_endpoints`. A hash, since it outlasts the erasure of the machine's data. */
export function endpointHash(
  incidentId: RawBuilder<unknown>,
  machineId: RawBuilder<unknown>,
): RawBuilder<unknown> {
  return sql`hashtextextended(${incidentId}::text || ${machineId}, 0)`
}

const ENDPOINT_HASH = endpointHash(sql`incident_id`, sql`machine_id`)

/** Of a row of `incidents`: how many of its machines it did not have when it was closed. */
export const UNREVIEWED_COUNT = sql<number>`(
  select count(distinct machine_id) from ${rowsOfIncident('incident_endpoints')}
    and ${ENDPOINT_HASH} not in (select unnest(reviewed_endpoints))
)`

interface Decision {
  /** Left out where Sonde decided. */
  actor?: string
  reason?: string
  at: Date
  /** Given where nobody judged the incident itself, so that any further finding reopens it. */
  rule?: ClosingRule
}

/**
 * Moves the incidents that are in another state, notes it in their history, and gives their ids.
 * One without findings cannot be opened.
 */
export async function setState(
  db: CompanyDb,
  which: RawBuilder<boolean>,
  state: IncidentState,
  { actor, reason, at, rule }: Decision,
): Promise<string[]> {
  const isClosing = state === 'closed'
  const reviewed = sql`array(
    select unnest(reviewed_endpoints) union select ${ENDPOINT_HASH} from ${rowsOfIncident('incident_endpoints')}
  )`
  const { rows } = await sql<{ id: string }>`
    with moved as (
      update incidents set state = ${state}, state_reason = ${reason ?? null},
        closed_at = ${isClosing ? at : null}, closed_by_rule = ${rule ?? null},
        reviewed_endpoints = ${isClosing ? reviewed : sql`reviewed_endpoints`}, unreviewed_endpoints = 0
      where ${db.owns('incidents')} and state <> ${state} and ${which}
        and ${state === 'open' ? sql`findings_removed_at is null` : sql`true`}
      returning company_id, id, state_reason
    )
    insert into incident_history (company_id, incident_id, at, action, actor, text)
    select company_id, id, ${at}::timestamptz, ${ACTIONS[state]}::text, ${actor ?? null}::text, state_reason
    from moved returning incident_id as id
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** The same for those that are muted already, for another reason. */
export async function restateMute(
  db: CompanyDb,
  which: RawBuilder<boolean>,
  { actor, reason, at }: Decision,
): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    with moved as (
      update incidents set state_reason = ${reason ?? null}
      where ${db.owns('incidents')} and state = 'muted' and state_reason <> ${reason ?? null} and ${which}
      returning company_id, id, state_reason
    )
    insert into incident_history (company_id, incident_id, at, action, actor, text)
    select company_id, id, ${at}::timestamptz, 'muted', ${actor ?? null}::text, state_reason
    from moved returning incident_id as id
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** The same for the assignee. */
export async function assign(
  db: CompanyDb,
  which: RawBuilder<boolean>,
  assignee: string | null,
  { actor, at }: Decision,
): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    with moved as (
      update incidents set assignee = ${assignee}
      where ${db.owns('incidents')} and assignee is distinct from ${assignee} and ${which}
      returning company_id, id, assignee
    )
    insert into incident_history (company_id, incident_id, at, action, actor, text)
    select company_id, id, ${at}::timestamptz, 'assigned', ${actor ?? null}::text, assignee
    from moved returning incident_id as id
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** Gives closed incidents the state that they had before, and returns those that are now open. */
export async function undoClosing(
  db: CompanyDb,
  which: RawBuilder<boolean>,
  decision: Pick<Decision, 'actor' | 'at'>,
): Promise<string[]> {
  const { rows } = await sql<{ muted_for: string | null; ids: string[] }>`
    select (
      select case when action = 'muted' then text end from ${rowsOfIncident('incident_history')}
        and action in ('opened', 'reopened', 'muted')
      order by incident_history.id desc limit 1
    ) as muted_for, array_agg(id::text) as ids
    from ${db.table('incidents')} where state = 'closed' and ${which} group by 1
  `.execute(db)
  for (const { muted_for: reason, ids } of rows) {
    const these = sql<boolean>`id = any(${ids}::uuid[])`
    if (reason === null) await setState(db, these, 'open', decision)
    else await setState(db, these, 'muted', { ...decision, reason })
  }
  return rows.find(({ muted_for }) => muted_for === null)?.ids ?? []
}
