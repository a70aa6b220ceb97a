import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../access/route.ts'
import { offboardEverywhere } from '../offboarding/offboard.ts'
import { recheckTechnicians } from '../sessions/end-sessions.ts'

/** After a change to who reaches which customer: ends what anyone has lost, and tells open pages. */
export async function settleAccess(call: Pick<Call, 'services' | 'ip'> & SignedIn): Promise<void> {
  const { services, company, caller } = call
  recheckTechnicians(services, company.id)
  await offboardEverywhere(services, {
    providerId: company.id,
    actor: caller.label,
    actorCompany: company.name,
  })
  services.live.publish(company.id, ['company', 'users'])
}
