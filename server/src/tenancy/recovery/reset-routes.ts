import { previewPasswordReset, resetPassword } from '../../../../src/contract/api/recovery.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import {
  MAX_PASSWORD_LENGTH,
  validatePassword,
  validatePasswordConfirmation,
} from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { clearLimit, limit } from '../../platform/rate-limits/limit.ts'
import { invalidLink } from '../access/mail-links.ts'
import { route } from '../access/route.ts'
import { releaseAccount } from '../accounts/confirmation/pending.ts'
import { credentialStamp } from '../accounts/credential-stamp.ts'
import { forgetAddresses, rememberAddress } from '../accounts/known-addresses.ts'
import { tellOfPassword } from '../accounts/notices.ts'
import { audit } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { hasPasskey } from '../second-factor/factors.ts'
import { hashPassword } from '../sessions/credentials.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { peekToken, revokeTokens } from '../sessions/tokens.ts'
import { PASSWORD_RESET } from './reset-link.ts'

/** Clients put the word "Password" before it. */
function passwordPredicate(password: string): Message {
  if (!password) return msg('cannot be blank')
  if ([...password].length > MAX_PASSWORD_LENGTH)
    return msg('is too long (maximum is 128 characters)')
  return msg(
    'must have at least 6 characters, with a letter, a number and a symbol from ! @ # $ % ^ & * - _ +',
  )
}

function checkPassword(password: string, confirmation: string): void {
  const problem = validatePassword(password)
  if (problem)
    throw new Refusal(422, 'invalid', problem, { password: [passwordPredicate(password)] })
  checkFields({ password_confirmation: validatePasswordConfirmation(password, confirmation) })
}

const refuse = (): Refusal => invalidLink('reset_password_token')

/** The account whose password a link can still reset. */
async function findAccount(call: Pick<Call, 'services' | 'ip'>, token: string): Promise<UserRow> {
  const counted = await limit(call, 'token')
  const grant = await peekToken<string>(call.services, PASSWORD_RESET, token)
  if (!grant) throw refuse()
  await counted.refund()
  const user = await acrossCompanies(call.services.db)
    .selectFrom('users')
    .selectAll()
    .where('id', '=', grant.userId)
    .executeTakeFirstOrThrow(refuse)
  if (credentialStamp(user) !== grant.payload) throw refuse()
  return user
}

export const previewRoute = route(previewPasswordReset, { access: 'public' }, async (call) => ({
  email: (await findAccount(call, call.body.reset_password_token)).email,
}))

export const resetRoute = route(resetPassword, { access: 'public' }, async (call) => {
  const { services, ip } = call
  const { password = '', password_confirmation = '', reset_password_token = '' } = call.body.user
  const account = await findAccount(call, reset_password_token)
  checkPassword(password, password_confirmation)
  const password_hash = await hashPassword(password)

  const user = await services.db.transaction().execute(async (db) => {
    const inside = { ...services, db }
    const found = await acrossCompanies(db)
      .selectFrom('users')
      .selectAll()
      .where('id', '=', account.id)
      .forNoKeyUpdate()
      .executeTakeFirstOrThrow(refuse)
    if (credentialStamp(found) !== credentialStamp(account)) throw refuse()
    // The link reached them, which proves the address as well as a confirmation does.
    const confirmed_at = found.confirmed_at ?? services.clock.now()
    await forCompany(db, found.company_id)
      .updateTable('users')
      .set({ password_hash, confirmed_at })
      .where('id', '=', found.id)
      .execute()
    await revokeTokens(inside, PASSWORD_RESET, { userId: found.id })
    await releaseAccount(services, db, found)
    const company = { id: found.company_id }
    await audit({ services: inside, company, ip, actor: found.email }, 'password_reset')
    await tellOfPassword(inside, found, 'reset', {
      hasPasskey: await hasPasskey(forCompany(db, found.company_id), found.id),
    })
    return found
  })
  await endSessions(services, { userId: user.id })
  await clearLimit(services, 'password', user.email)
  await forgetAddresses(forCompany(services.db, user.company_id), user.id)
  // So that its owner can get in from here, however often a stranger locks the account again.
  await rememberAddress(call, user)
  return { success: true }
})
