import * as api from '../../../../src/contract/api/second-factor.ts'
import { route } from '../access/route.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import { confirmKey, offerKey } from './enrol.ts'
import { enrollingUser, finishEnrolment } from './first-enrolment.ts'
import { callingUser, provePassword } from './proof.ts'

export const enrolmentRoutes = [
  route(api.beginEnrolment, { access: 'self' }, async (call) =>
    offerKey(call.services, await provePassword(call)),
  ),

  route(api.confirmEnrolment, { access: 'self' }, async (call) => {
    const { userId, jti } = call.caller
    const backup_codes = await confirmKey(call, await callingUser(call), call.body.otp_attempt)
    await endSessions(call.services, { userId, except: jti })
    return { backup_codes }
  }),

  route(api.beginFirstEnrolment, { access: 'public' }, async (call) =>
    offerKey(call.services, await enrollingUser(call, call.body.enrolment_token)),
  ),

  route(api.confirmFirstEnrolment, { access: 'public' }, async (call) => {
    const user = await enrollingUser(call, call.body.enrolment_token)
    return finishEnrolment(call.services, user, await confirmKey(call, user, call.body.otp_attempt))
  }),
]
