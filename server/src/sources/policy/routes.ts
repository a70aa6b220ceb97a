import * as wire from '../../../../src/contract/api/policy.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import { addException, removeException } from '../../intel/indicators/exceptions.ts'
import type { PolicyChange } from '../../intel/indicators/jobs.ts'
import type { Call } from '../../platform/http/call.ts'
import { notFound, Refusal } from '../../platform/http/refusal.ts'
import { gatewayBlocking } from '../../response/autopilot/gateway-blocking.ts'
import { switchAutopilot } from '../../response/autopilot/status.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { reachableCustomers } from '../../tenancy/sessions/reach.ts'
import { applyChange } from './follow.ts'
import { previewImpactOf } from './impact.ts'
import { findPart, readCompanyPolicy, readExceptions, readInherited } from './parts.ts'

const NOT_YOURS = msg('Only the company’s own admin, or that provider, can change this exception.')

type AdminCall = Pick<Call, 'services' | 'ip'> & SignedIn

function readPolicy(db: CompanyDb): Promise<wire.ProviderPolicy> {
  return db
    .selectFrom('provider_policies')
    .select(['shared', 'autopilot'])
    .executeTakeFirstOrThrow(notFound)
}

async function setPolicy(
  call: AdminCall,
  wanted: Partial<wire.ProviderPolicy>,
): Promise<wire.ProviderPolicy> {
  const { services, company } = call
  const customers = await reachableCustomers(services.db, call.caller)
  const policy = await call.db.inTransaction(async (db) => {
    await db.selectFrom('provider_policies').select('shared').forUpdate().execute()
    const before = await readPolicy(db)
    const { shared = before.shared, autopilot = before.autopilot } = wanted
    await db.updateTable('provider_policies').set({ shared, autopilot }).execute()

    // Each customer's log says why what it matches or blocks has changed.
    async function record(action: string, isFelt: boolean): Promise<void> {
      for (const party of isFelt ? [company, ...customers] : [company]) {
        const source = { ...call, services: { ...services, db }, company: party }
        await audit(source, action, { provider: company.name })
      }
    }
    if (shared !== before.shared) await record(shared ? 'policy_shared' : 'policy_unshared', true)
    if (autopilot !== before.autopilot) {
      await record(autopilot ? 'policy_autopilot_on' : 'policy_autopilot_off', shared)
    }
    return { shared, autopilot }
  })
  for (const { id } of [company, ...customers]) services.live.publish(id, ['company', 'intel'])
  await services.use(gatewayBlocking).reload()
  return policy
}

/** With a `reason`, which may be empty, it makes the exception. Without, it removes it. */
async function setException(
  call: AdminCall,
  named: { provider: string; part: string },
  reason?: string,
): Promise<void> {
  const { services, company, caller } = call
  const isMade = reason !== undefined
  const providerId = await withCompanyLock(call.db, company.id, async (db) => {
    const part = await findPart(db, named.provider, named.part)
    const { provider, source_id: sourceId, entry_id: entryId } = part
    const employer = caller.msp?.companyId ?? caller.home.id
    if (employer !== company.id && employer !== provider.id) {
      throw new Refusal(403, 'forbidden', NOT_YOURS)
    }
    const hasChanged = isMade
      ? await addException(call, db, part, reason)
      : await removeException(call, db, part)
    if (!hasChanged) return provider.id

    const change: PolicyChange = { providerId: provider.id }
    if (entryId && isMade) change.disallowed = true
    else if (entryId) change.allowed = entryId
    else if (sourceId && !isMade) change.update = { sourceId }
    // The company's own switch would go on blocking.
    else if (!sourceId && isMade) await switchAutopilot(db, false)
    await applyChange(db, services, change, caller.label)
    return provider.id
  })
  services.live.publish(company.id, ['company', 'intel', ...FINDING_TOPICS])
  services.live.publish(providerId, ['intel'])
  await services.use(gatewayBlocking).reload()
}

export const policyRoutes: Route[] = [
  route(wire.getProviderPolicy, { access: 'manager' }, ({ db }) => readPolicy(db)),
  route(wire.setProviderPolicy, { access: 'manager' }, (call) => setPolicy(call, call.body)),
  route(wire.listPolicyExceptions, { access: 'technician' }, ({ db, caller, query }) =>
    readExceptions(db, caller, query),
  ),
  route(wire.previewImpact, { access: 'manager', reads: true }, (call) =>
    previewImpactOf(call, call.body, call.query),
  ),

  route(wire.getCompanyPolicy, { access: 'user' }, ({ db }) => readCompanyPolicy(db)),
  route(wire.listInherited, { access: 'user' }, ({ db, query }) => readInherited(db, query)),
  route(wire.addPolicyException, { access: 'admin' }, (call) =>
    setException(call, call.params, call.body.reason ?? ''),
  ),
  route(wire.removePolicyException, { access: 'admin' }, (call) => setException(call, call.params)),
]
