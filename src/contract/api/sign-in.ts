import { boolean, integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'
import { company, user } from './user.ts'

/** Status 202 asks for a second factor: `is2FA` is set, and nothing else but `needs`. */
export const signInReply = type({
  is2FA: boolean(),
  /**
   * For someone with no authenticator app, whose company requires a second factor. With a token
   * they must set one up. Without, they use their passkey or a backup code.
   */
  needs: optional(type({ enrolment_token: optional(string()) })),
  user: optional(user),
  /** A JWT with the claims `userId`, `jti`, `iat` and `exp`. */
  token: optional(string()),
  company: optional(company),
  /** With status 302: where to post the single sign-on form. */
  redirect_url: optional(string()),
  /** With `aws_subscription_uuid`: the status that linking it gave, such as 422. */
  aws_link_status: optional(integer()),
})

export type SignInReply = Infer<typeof signInReply>

export const signIn = endpoint({
  method: 'POST',
  path: '/users/sign_in',
  body: type({
    user: type({
      email: text(1000),
      password: text(1000),
      otp_attempt: optional(nullable(text(100))),
      /** A marketplace subscription to link to the user's company. */
      aws_subscription_uuid: optional(text(100)),
    }),
    /** The session then outlasts 30 idle minutes. */
    keep_login: optional(boolean()),
  }),
  reply: signInReply,
})

export const signOut = endpoint({
  method: 'DELETE',
  path: '/users/sign_out',
  reply: type({ data: type({ success: boolean() }) }),
})

/** A sign-out that needs no token. It succeeds also if the session has ended already. */
export const revokeSession = endpoint({
  method: 'POST',
  path: '/users/revocations',
  body: type({ jti: text(100) }),
})

/** Carries a new token when the old one is past half its life. */
export const validateToken = endpoint({
  method: 'GET',
  path: '/validate_token',
  reply: type({ token: optional(string()) }),
})

/** The old token stays good until its own `exp`, so that other tabs stay signed in. */
export const refreshToken = endpoint({
  method: 'GET',
  path: '/refresh_token',
  reply: type({ data: type({ token: string() }) }),
})
