import { confirmAddress, resendConfirmation } from '../../../../../src/contract/api/confirmation.ts'
import { acrossCompanies } from '../../../platform/database/across-companies.ts'
import { Refusal } from '../../../platform/http/refusal.ts'
import { limit } from '../../../platform/rate-limits/limit.ts'
import type { Start } from '../../../platform/services/services.ts'
import { invalidLink } from '../../access/mail-links.ts'
import { route, type Route } from '../../access/route.ts'
import { audit } from '../../audit/audit.ts'
import { peekToken } from '../../sessions/tokens.ts'
import { requestedMail } from '../requested-mail.ts'
import { ADDRESS_CHANGE, completeAddressChange } from './address-change.ts'
import { CONFIRMATION, mailConfirmation, releaseAccount } from './pending.ts'

const resent = requestedMail('confirmation', async (services, user, redirectUrl) => {
  if (!user.confirmed_at) await mailConfirmation(services, user, redirectUrl)
})

const confirm = route(confirmAddress, { access: 'public' }, async (call) => {
  const { services, body, ip } = call
  const refuse = (): Refusal => invalidLink('confirmation_token')
  const counted = await limit(call, 'token')
  if (await peekToken(services, ADDRESS_CHANGE, body.confirmation_token)) {
    await counted.refund()
    return completeAddressChange(call, body.confirmation_token)
  }
  const grant = await peekToken<string>(services, CONFIRMATION, body.confirmation_token)
  if (!grant) throw refuse()
  await counted.refund()

  return services.db.transaction().execute(async (db) => {
    // Only one caller finds it unconfirmed, and releasing it then revokes all of its links.
    const user = await acrossCompanies(db)
      .updateTable('users')
      .set({ confirmed_at: services.clock.now() })
      .where('id', '=', grant.userId)
      .where('email', '=', grant.payload)
      .where('confirmed_at', 'is', null)
      .returningAll()
      .executeTakeFirstOrThrow(refuse)
    await releaseAccount(services, db, user)
    const source = { services: { ...services, db }, company: { id: user.company_id }, ip }
    await audit({ ...source, actor: user.email }, 'email_confirmed')
    return { email: user.email }
  })
})

export const confirmationRoutes: Route[] = [
  confirm,
  route(resendConfirmation, { access: 'public' }, (call) => resent.request(call, call.body)),
]

export const startConfirmation: Start = resent.start
