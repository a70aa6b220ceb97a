import { is, pattern, string, type } from 'superstruct'
import { ApiError, toApiError } from '../api/error.ts'
import * as wire from '../wire/sign-in.ts'
import type { User } from '../wire/user.ts'
import { tokenFields } from './token.ts'
import type { Session } from './types.ts'
import { profileOf, type SessionUser } from './user.ts'

export interface Credentials {
  email: string
  password: string
  /** A second-factor code or a backup code. */
  otpAttempt?: string
  keepLogin?: boolean
}

export type SignInOutcome =
  | { outcome: 'signed-in'; user: SessionUser }
  /** Sign in again with `otpAttempt`. */
  | { outcome: 'second-factor' }
  /** The address belongs to an identity provider: post the single-sign-on form to the URL. */
  | { outcome: 'redirect'; redirectUrl: string }

const redirection = type({ redirect_url: pattern(string(), /^https?:\/\//i) })

/** Signs the session in as a user whom the server has just vouched for. */
export function storeUser(
  session: Session,
  profile: User,
  token: string,
  { keepLogin = false, isMsp = false }: { keepLogin?: boolean; isMsp?: boolean } = {},
): SessionUser {
  const user: SessionUser = {
    ...profileOf(profile),
    ...tokenFields(token, session.environment.clock),
    keepLogin,
    isMsp,
    is2FA: false,
    logging_out: false,
  }
  session.users.save(user)
  return user
}

/** Rejects with an `ApiError`, having cleared the stored users. */
export async function signIn(
  session: Session,
  { email, password, otpAttempt, keepLogin = false }: Credentials,
  signal?: AbortSignal,
): Promise<SignInOutcome> {
  let redirectUrl: string | undefined
  try {
    const { is2FA, user, token } = await session.call(wire.signIn, {
      body: {
        user: { email: email.trim(), password, otp_attempt: otpAttempt },
        keep_login: keepLogin,
      },
      token: null,
      signal,
      onResponse({ status, body }) {
        if (status === 302 && is(body, redirection)) redirectUrl = body.redirect_url
      },
    })
    if (user && token) {
      return { outcome: 'signed-in', user: storeUser(session, user, token, { keepLogin }) }
    }
    if (is2FA) return { outcome: 'second-factor' }
    throw new ApiError('bad_reply')
  } catch (error) {
    if (redirectUrl) return { outcome: 'redirect', redirectUrl }
    if (toApiError(error).code !== 'aborted') session.users.clear()
    throw error
  }
}

/** Signs out at once, in every tab. Resolves with whether the server could be told too. */
export async function signOut(session: Session): Promise<boolean> {
  // Sent before the users are cleared: a listener may then point the session at another server.
  const requests = session.users.all().map(({ token }) => session.call(wire.signOut, { token }))
  session.users.clear()
  const told = await Promise.allSettled(requests)
  return told.every(({ status }) => status === 'fulfilled')
}
