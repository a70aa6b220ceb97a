import { msg } from '../../../../src/contract/i18n/message.ts'
import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import type { SignedIn } from '../access/route.ts'
import { limitPassword } from '../accounts/known-addresses.ts'
import { findUser } from '../accounts/reachable-user.ts'
import { isPassword } from '../sessions/credentials.ts'
import type { UserRow } from '../sessions/tables.ts'

const FRESH_MS = 10 * MINUTE

/** An unattended screen or a stolen token must not be enough to take or end an account. */
export async function proveOwner(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  password = '',
): Promise<UserRow> {
  const { services, caller } = call
  const user = await findUser(call, caller.userId)
  if (user.password_hash === null) {
    const reason = msg('Sign out and sign in again, then do this within ten minutes')
    await acrossCompanies(services.db)
      .selectFrom('sessions')
      .select('jti')
      .where('jti', '=', caller.jti)
      .where('created_at', '>', new Date(services.clock.now().getTime() - FRESH_MS))
      .executeTakeFirstOrThrow(() => new Refusal(403, 'sign_in_again', reason))
    return user
  }
  const counted = await limitPassword(call, user.email)
  const isRight = await isPassword(password, user.password_hash)
  checkFields({ password: isRight ? undefined : msg('The password is not correct') })
  await counted.refund()
  return user
}
