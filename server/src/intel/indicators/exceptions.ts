import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { auditBoth } from '../../tenancy/providers/audit-both.ts'

type AdminCall = Pick<Call, 'services' | 'ip'> & SignedIn

/** Something of a provider's policy. With neither id, it is Autopilot. */
export interface PolicyPart {
  provider: { id: number; name: string }
  /** For the audit logs. */
  name: string
  source_id: string | null
  entry_id: string | null
}

export function autopilotOf(provider: PolicyPart['provider']): PolicyPart {
  return { provider, name: 'Autopilot', source_id: null, entry_id: null }
}

function record(call: AdminCall, db: CompanyDb, action: string, part: PolicyPart): Promise<void> {
  const source = { ...call, services: { ...call.services, db } }
  const parties = { provider: part.provider, customer: call.company }
  return auditBoth(source, action, parties, { name: part.name })
}

/** False if there was one already. `db` is a transaction. */
export async function addException(
  call: AdminCall,
  db: CompanyDb,
  part: PolicyPart,
  reason = '',
): Promise<boolean> {
  const added = await db
    .insertInto('policy_exceptions')
    .values({
      company_id: db.companyId,
      provider_id: part.provider.id,
      source_id: part.source_id,
      entry_id: part.entry_id,
      reason: reason.trim(),
      created_by: call.caller.label,
      created_at: call.services.clock.now(),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst()
  if (added) await record(call, db, 'policy_exception_added', part)
  return added !== undefined
}

/** False if there was none. `db` is a transaction. */
export async function removeException(
  call: AdminCall,
  db: CompanyDb,
  part: PolicyPart,
): Promise<boolean> {
  const removed = await db
    .deleteFrom('policy_exceptions')
    .where('provider_id', '=', part.provider.id)
    .where('source_id', 'is not distinct from', part.source_id)
    .where('entry_id', 'is not distinct from', part.entry_id)
    .returning('id')
    .executeTakeFirst()
  if (removed) await record(call, db, 'policy_exception_removed', part)
  return removed !== undefined
}
