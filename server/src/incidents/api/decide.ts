import { sql } from 'kysely'
import type { IncidentDecision } from '../../../../src/contract/api/incidents.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { AuditDetails } from '../../tenancy/audit/tables.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import type { Caller } from '../../tenancy/sessions/caller.ts'
import { assign, restateMute, setState } from '../store/states.ts'

const ACTIONS = { open: 'incidents_reopened', muted: 'incidents_muted', closed: 'incidents_closed' }
const NAMED_IN_AUDIT = 10

type Decider = Pick<Call, 'services' | 'ip'> & { caller: Caller }

/** The log outlasts a change of plan, so an adversary that is a machine goes by its incident's id. */
export async function auditIncidents(
  call: Decider,
  db: CompanyDb,
  action: string,
  ids: string[],
  details?: AuditDetails,
): Promise<void> {
  if (ids.length === 0) return
  const { rows } = await sql<{ name: string }>`
    select case when names_endpoint then id::text else adversary end as name
    from ${db.table('incidents')} where id = any(${ids.slice(0, NAMED_IN_AUDIT)}::uuid[]) order by 1
  `.execute(db)
  const others = ids.length - NAMED_IN_AUDIT
  const incidents = [...rows.map(({ name }) => name), ...(others > 0 ? [`+${others}`] : [])]
  const source = { ...call, services: { ...call.services, db }, company: { id: db.companyId } }
  await audit(source, action, { incidents, ...details })
}

export function checkDecision({ state, reason, assignee }: IncidentDecision): void {
  const isEmpty = state === undefined && assignee === undefined
  checkFields({
    state: isEmpty ? msg('Give a state or an assignee') : undefined,
    reason: state === 'muted' && !reason?.trim() ? msg('Give a reason for muting') : undefined,
  })
}

/** Applies a decision to incidents of one company, and counts those that it changed. */
export async function decide(
  call: Decider,
  companyId: number,
  { ids, state, assignee, reason }: IncidentDecision,
): Promise<number> {
  const { services, caller } = call
  const these = sql<boolean>`id = any(${ids}::uuid[])`
  const decision = {
    actor: caller.label,
    reason: reason?.trim() || undefined,
    at: services.clock.now(),
  }
  const changed = await withCompanyLock(services.db, companyId, async (db) => {
    const name = assignee?.trim() || null
    const assigned = assignee === undefined ? [] : await assign(db, these, name, decision)
    const assignment = name ? 'incidents_assigned' : 'incidents_unassigned'
    await auditIncidents(call, db, assignment, assigned, { assignee: name })
    const moved = state ? await setState(db, these, state, decision) : []
    if (state === 'muted') moved.push(...(await restateMute(db, these, decision)))
    if (state) await auditIncidents(call, db, ACTIONS[state], moved)
    return new Set([...assigned, ...moved]).size
  })
  services.live.publish(companyId, ['incidents', 'audit'])
  return changed
}
