import { is, pattern, string, type } from 'superstruct'
import * as wire from '../../../contract/api/sign-in.ts'
import type { User } from '../../../contract/api/user.ts'
import { ApiError, toApiError } from '../client/error.ts'
import { writeItem } from '../environment/storage.ts'
import { reportSignOut } from './pending-sign-outs.ts'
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
  /** Sign in again with `otpAttempt`. `needs` is set if the person has no authenticator app. */
  | { outcome: 'second-factor'; needs?: wire.SignInReply['needs'] }
  /** The address belongs to an identity provider: post the single-sign-on form to the URL. */
  | { outcome: 'redirect'; redirectUrl: string }

const redirection = type({ redirect_url: pattern(string(), /^https?:\/\//i) })

interface SessionKind {
  keepLogin?: boolean
  isMsp?: boolean
}

interface SignInOptions {
  signal?: AbortSignal
  /** Runs before the user is stored. If it rejects, so does the sign-in. */
  admit?: (user: SessionUser) => Promise<void>
}

/** The session's record of a user whom the server has just confirmed. */
export function userOf(
  { environment: { clock } }: Session,
  profile: User,
  token: string,
  { keepLogin = false, isMsp = false }: SessionKind = {},
): SessionUser {
  return {
    ...profileOf(profile),
    ...tokenFields(token, clock),
    signedInAt: clock.now(),
    assistant: { alertStatus: 'show' },
    keepLogin,
    isMsp,
    is2FA: false,
    logging_out: false,
  }
}

export function storeUser(
  session: Session,
  profile: User,
  token: string,
  kind?: SessionKind,
): SessionUser {
  const user = userOf(session, profile, token, kind)
  session.users.save(user)
  return user
}

/** Rejects with an `ApiError`, having cleared the stored users. */
export async function signIn(
  session: Session,
  { email, password, otpAttempt, keepLogin = false }: Credentials,
  { signal, admit }: SignInOptions = {},
): Promise<SignInOutcome> {
  let redirectUrl: string | undefined
  try {
    const { is2FA, needs, user, token } = await session.call(wire.signIn, {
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
      const entered = userOf(session, user, token, { keepLogin })
      await admit?.(entered)
      session.users.save(entered)
      return { outcome: 'signed-in', user: entered }
    }
    if (is2FA) return { outcome: 'second-factor', needs }
    throw new ApiError('bad_reply')
  } catch (error) {
    if (redirectUrl) return { outcome: 'redirect', redirectUrl }
    if (toApiError(error).code !== 'aborted') session.users.clear()
    throw error
  }
}

/** Ends this tab's MSP session alone, and uncovers the ordinary user if there is one. */
export async function leaveMspSession(session: Session): Promise<void> {
  const user = session.users.get()
  if (!user?.isMsp) return
  const told = reportSignOut(session, user)
  session.users.dropMsp()
  await told.catch(() => {})
}

/** The tab's item with unsaved input. It outlasts a session that expires, but not a sign-out. */
export const draftsKey = (session: Session): string => `${session.users.key()} drafts`
/** The same for what the login's email field holds. */
export const loginEmailKey = (session: Session): string => `${session.users.key()} email`

/**
 * Signs out at once, in every tab. Resolves with whether the server could be told too; if not, it
 * is told as soon as it can be, by this page or a later one.
 */
export async function signOut(session: Session): Promise<boolean> {
  // Sent before the users are cleared: a listener may then point the session at another server.
  const requests = session.users.all().map((user) => reportSignOut(session, user))
  for (const key of [draftsKey, loginEmailKey]) {
    writeItem(session.environment.tabStorage, key(session), null)
  }
  session.users.clear()
  const told = await Promise.allSettled(requests)
  return told.every(({ status }) => status === 'fulfilled')
}
