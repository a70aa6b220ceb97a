import type { Session } from '../../runtime/session/types.ts'
import { listGateways, type Gateway } from '../../../contract/api/gateways.ts'
import { MAX_PAGE_SIZE } from '../../../contract/api/paging.ts'
import { createSetupSteps, GATEWAY_FLOW, type SetupSteps } from './setup-steps.ts'

/** A first run resumes with any gateway; a later one only with one that has received nothing. */
export function createGatewaySetup(session: Session, firstRun: boolean): SetupSteps<Gateway> {
  return createSetupSteps(session, {
    flow: GATEWAY_FLOW,
    list: async (call) => (await call(listGateways, { query: { items: MAX_PAGE_SIZE } }))[1],
    resumes: (gateway) => firstRun || gateway.events === 0,
  })
}
