import { boolean, enums, integer, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { paged, text } from './shapes.ts'

/** Only the operator or a customer manager makes a customer manager. */
export const INVITABLE_ROLES = ['user', 'admin'] as const

export type InvitableRole = (typeof INVITABLE_ROLES)[number]

/** One that is still open: an accepted invitation has become a user. */
const invitation = type({
  id: integer(),
  email: string(),
  role: enums([...INVITABLE_ROLES, 'customer_manager']),
  /** The name of the admin who sent it. */
  invited_by: string(),
  sent_at: string(),
  expires_at: string(),
  expired: boolean(),
})

export type Invitation = Infer<typeof invitation>

/** Only from a server that sends no mail: the link, for the inviter to pass on. It is given once. */
export const invitationLink = { invitation_link: optional(string()) }

const madeInvitation = type({ ...invitation.schema, ...invitationLink })

/** The page that the mailed link opens, where its origin is allowed. The portal by default. */
const redirectUrl = optional(text(2000))

export const createInvitation = endpoint({
  method: 'POST',
  path: '/companies/:companyId/invitations',
  body: type({
    invitation: type({
      email: text(1000),
      role: enums(INVITABLE_ROLES),
      /** Of the mail. The request's by default. */
      language: optional(text(35)),
      redirect_url: redirectUrl,
    }),
  }),
  reply: madeInvitation,
})

/** Newest first. */
export const listInvitations = endpoint({
  method: 'GET',
  path: '/companies/:companyId/invitations',
  query: type(pageFields),
  reply: paged(invitation),
})

/** Makes a new link, good for seven days. The earlier link stops working. */
export const resendInvitation = endpoint({
  method: 'POST',
  path: '/companies/:companyId/invitations/:id/resend',
  reply: madeInvitation,
})

export const revokeInvitation = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/invitations/:id',
})
