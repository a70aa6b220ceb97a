import * as api from '../../../../src/contract/api/own-account.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import { route, type Route } from '../access/route.ts'
import {
  ADDRESS_CHANGE,
  beginAddressChange,
  pendingAddress,
} from '../accounts/confirmation/address-change.ts'
import { emailTaken } from '../accounts/email-taken.ts'
import { findUser } from '../accounts/reachable-user.ts'
import { audit } from '../audit/audit.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import { revokeTokens } from '../sessions/tokens.ts'
import { checkNewAddress } from '../sso/enforce.ts'
import { proveOwner } from './prove-owner.ts'

/** Each mails an address of the caller's choice. */
const CHANGES: Rule = { name: 'address-change', minutes: 60, perAccount: 10, perAddress: 100 }

export const addressRoutes: Route[] = [
  route(api.getOwnAddress, { access: 'self' }, async (call) => {
    const user = await findUser(call, call.caller.userId)
    const pending_email = await pendingAddress(call.services, user)
    return { email: user.email, confirmed: user.confirmed_at !== null, pending_email }
  }),

  route(api.requestAddressChange, { access: 'self' }, async (call) => {
    const { services, body } = call
    checkFields({ email: validateEmail(body.email) })
    const email = normalizeEmail(body.email)
    const user = await proveOwner(call, body.password)
    checkFields({ email: email === user.email ? msg('This is already your address') : undefined })
    await checkNewAddress(call.db, user, email)
    await limit(call, CHANGES, user.id)
    if (await findUserByEmail(services.db, email)) throw emailTaken()
    await call.db.inTransaction(async (db) => {
      const inside = { ...services, db }
      await beginAddressChange(inside, user, email, body.redirect_url)
      await audit({ ...call, services: inside }, 'email_change_requested', { email })
    })
    services.live.publish(user.company_id, ['users'])
  }),

  route(api.cancelAddressChange, { access: 'self' }, async ({ services, caller }) => {
    await revokeTokens(services, ADDRESS_CHANGE, { userId: caller.userId })
    services.live.publish(caller.home.id, ['users'])
  }),
]
