import { boolean, optional, string, type } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

/** The reply is the same whether or not the address has an unconfirmed account. */
export const resendConfirmation = endpoint({
  method: 'POST',
  path: '/users/confirmation_forwarding',
  body: type({ email: optional(text(1000)), redirect_url: optional(text(2000)) }),
  reply: type({ success: boolean() }),
})

/** Confirms an account's address, or the one that it asked to change to. */
export const confirmAddress = endpoint({
  method: 'PUT',
  path: '/users/confirmation',
  body: type({ confirmation_token: text(200) }),
  reply: type({ email: string() }),
})
