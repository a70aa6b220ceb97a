import type { SignInReply } from '../../../src/core/wire/sign-in.ts'
import { audit } from '../audit/audit.ts'
import { unauthorized } from '../http/refusal.ts'
import type { Call } from '../http/route.ts'
import { reviewSignIn } from '../unusual-login/review-sign-in.ts'
import { rememberAddress } from './known-addresses.ts'
import { presentCaller } from './present.ts'
import { sessions, type MspGrant } from './sessions.ts'

export interface Entry {
  /** For the audit log: `password`, `sso`, `invitation` and the like. */
  method: string
  keepLogin?: boolean
  msp?: MspGrant
}

/** The last step of every way in, once the caller is proven. Call it outside a transaction. */
export async function completeSignIn(
  call: Pick<Call, 'services' | 'ip' | 'request'>,
  userId: number,
  { method, keepLogin, msp }: Entry,
): Promise<Required<Pick<SignInReply, 'is2FA' | 'user' | 'token' | 'company'>>> {
  const { services, ip } = call
  if (!msp) {
    const person = await services.db
      .updateTable('users')
      .set((column) => ({ sign_in_count: column('sign_in_count', '+', 1) }))
      .where('id', '=', userId)
      .returning(['id', 'company_id'])
      .executeTakeFirstOrThrow(unauthorized)
    await rememberAddress(call, person)
  }
  const { caller, token } = await services.use(sessions).begin(call, userId, { keepLogin, msp })
  await reviewSignIn(call, caller, method)
  const details = { method, ...(msp && { read_only: msp.readOnly }) }
  await audit({ services, ip, caller, company: caller.home }, 'signed_in', details)
  services.live.publish(caller.home.id, ['audit'])
  const user = await presentCaller(services, caller)
  return { user, token, is2FA: false, company: user.company }
}
