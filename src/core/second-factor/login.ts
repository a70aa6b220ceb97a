import { createForm, type Form } from '../account/form.ts'
import { createPendingCredentials } from '../account/login.ts'
import { signedOutError } from '../api/error.ts'
import type { Credentials } from '../session/sign-in.ts'
import type { Session } from '../session/types.ts'
import { validateCode } from './code-rule.ts'

/** Repeats the pending sign-in with a code from the authenticator or a backup code. */
export function createCodeLogin(
  session: Session,
  attempt: (credentials: Credentials) => Promise<void>,
): Form<'otp_attempt'> {
  return createForm(session, { otp_attempt: validateCode }, async ({ otp_attempt }) => {
    const pending = session.shared(createPendingCredentials).get()
    if (!pending) throw signedOutError()
    await attempt({ ...pending, otpAttempt: otp_attempt })
  })
}
