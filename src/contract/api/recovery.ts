import { boolean, optional, string, type } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

const done = type({ success: boolean() })

/** The reply is the same whether or not the address has an account. */
export const requestPasswordReset = endpoint({
  method: 'POST',
  path: '/users/password',
  body: type({ user: type({ email: optional(text(1000)), redirect_url: optional(text(2000)) }) }),
  reply: done,
})

/** Says whose password a link resets, and leaves it unused. */
export const previewPasswordReset = endpoint({
  method: 'POST',
  path: '/users/password/preview',
  body: type({ reset_password_token: text(200) }),
  reply: type({ email: string() }),
})

/** Ends all of the person's sessions. */
export const resetPassword = endpoint({
  method: 'PUT',
  path: '/users/password',
  body: type({
    user: type({
      password: optional(text(1000)),
      password_confirmation: optional(text(1000)),
      reset_password_token: optional(text(200)),
    }),
  }),
  reply: done,
})
