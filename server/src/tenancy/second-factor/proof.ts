import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, Refusal, unauthorized } from '../../platform/http/refusal.ts'
import type { SignedIn } from '../access/route.ts'
import { limitPassword } from '../accounts/known-addresses.ts'
import { isPassword } from '../sessions/credentials.ts'
import type { UserRow } from '../sessions/tables.ts'
import { spendCode, wrongCode } from './spend-code.ts'

type OwnCall<Body = unknown> = Pick<Call<string, unknown, Body>, 'services' | 'ip' | 'body'> &
  SignedIn

export function callingUser({ db, caller }: OwnCall): Promise<UserRow> {
  return db
    .selectFrom('users')
    .selectAll()
    .where('id', '=', caller.userId)
    .executeTakeFirstOrThrow(unauthorized)
}

export function alreadyOn(): Refusal {
  return new Refusal(409, 'second_factor_on', msg('Two-factor authentication is already on.'))
}

export function alreadyOff(): Refusal {
  return new Refusal(409, 'second_factor_off', msg('Two-factor authentication is already off.'))
}

/** An unattended screen or a stolen token must not be enough to lock the owner out. */
export async function provePassword(call: OwnCall<{ password: string }>): Promise<UserRow> {
  const user = await callingUser(call)
  const counted = await limitPassword(call, user.email)
  const isRight = await isPassword(call.body.password, user.password_hash)
  checkFields({ password: isRight ? undefined : msg('The password is not correct') })
  await counted.refund()
  return user
}

/** With an authenticator app, a code too. The password comes first, so that a typo spends none. */
export async function proveFactors(
  call: OwnCall<{ password: string; otp_attempt?: string }>,
): Promise<UserRow> {
  const user = await provePassword(call)
  if (!user.otp_required_for_login) return user
  if (!(await spendCode(call, user, call.body.otp_attempt ?? ''))) throw wrongCode(422)
  return user
}
