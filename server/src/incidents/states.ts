import { sql, type RawBuilder } from 'kysely'
import type { IncidentState } from '../../../src/core/rules/incidents.ts'
import type { Database } from '../database/tables.ts'

const ACTIONS = { open: 'reopened', muted: 'muted', closed: 'closed' } as const

interface Decision {
  /** Left out where Sonde decided. */
  actor?: string
  reason?: string
  at: Date
}

/** Moves the incidents that are in another state, notes it in their history, and counts them. */
export async function setState(
  db: Database,
  companyId: number,
  which: RawBuilder<boolean>,
  state: IncidentState,
  { actor, reason, at }: Decision,
): Promise<number> {
  const { rows } = await sql`
    with moved as (
      update incidents set state = ${state}, state_reason = ${reason ?? null}
      where company_id = ${companyId} and state <> ${state} and ${which}
      returning company_id, id, state_reason
    )
    insert into incident_history (company_id, incident_id, at, action, actor, text)
    select company_id, id, ${at}::timestamptz, ${ACTIONS[state]}::text, ${actor ?? null}::text, state_reason
    from moved returning id
  `.execute(db)
  return rows.length
}

/** Closes the incidents of these adversaries, as when they are allow-listed. Hold the company's lock. */
export function closeAdversaries(
  db: Database,
  companyId: number,
  adversaries: readonly string[],
  decision: Decision,
): Promise<number> {
  return setState(
    db,
    companyId,
    sql<boolean>`adversary = any(${adversaries}::text[])`,
    'closed',
    decision,
  )
}
