import { boolean, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

const offer = type({
  email: string(),
  company_name: string(),
  invited_by: string(),
  /** The address has an account, which accepts with `PUT /account/company` once signed in. */
  has_account: boolean(),
})

export type InvitationOffer = Infer<typeof offer>

/** Says what a link invites to, and leaves it unused. A POST keeps the token out of access logs. */
export const previewInvitation = endpoint({
  method: 'POST',
  path: '/users/invitation/preview',
  body: type({ invitation_token: text(200) }),
  reply: offer,
})

/** Creates the account, which then signs in as any other does. */
export const acceptInvitation = endpoint({
  method: 'PUT',
  path: '/users/invitation',
  body: type({
    user: type({
      invitation_token: text(200),
      name: optional(text(1000)),
      password: optional(text(1000)),
      password_confirmation: optional(text(1000)),
      /** The browser's IANA zone. The company's by default. */
      time_zone: optional(text(100)),
    }),
  }),
  reply: type({ email: string() }),
})
