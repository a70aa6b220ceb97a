import { integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { invitationLink } from './invitations.ts'
import { pageFields } from './paging.ts'
import { customer, customerQuery, newCustomer } from './partner.ts'
import { paged, text } from './shapes.ts'

const sentRequest = type({ id: integer(), email: string(), expires_at: string() })
const partnerKey = type({ last_characters: string(), created_at: string() })

export type SentRequest = Infer<typeof sentRequest>
export type PartnerKey = Infer<typeof partnerKey>

export const listCustomers = endpoint({
  method: 'GET',
  path: '/customers',
  query: customerQuery,
  reply: paged(customer),
})

export const addCustomer = endpoint({
  method: 'POST',
  path: '/customers',
  body: type({ customer: type({ ...newCustomer.schema, admin_email: optional(text(1000)) }) }),
  reply: type({ ...customer.schema, ...invitationLink }),
})

/** Ends the supervision. The company stays, unless it is empty and nobody else could enter it. */
export const releaseCustomer = endpoint({ method: 'DELETE', path: '/customers/:customer' })

export const listSentRequests = endpoint({
  method: 'GET',
  path: '/supervision_requests',
  query: type(pageFields),
  reply: paged(sentRequest),
})

/** The reply is the same whether or not the address is an admin's. */
export const requestSupervision = endpoint({
  method: 'POST',
  path: '/supervision_requests',
  body: type({ email: text(1000) }),
  reply: sentRequest,
})

export const withdrawRequest = endpoint({ method: 'DELETE', path: '/supervision_requests/:id' })

export const getPartnerKey = endpoint({
  method: 'GET',
  path: '/partner_key',
  reply: type({ partner_key: nullable(partnerKey) }),
})

/** The only reply that holds the key. An earlier key, its tokens and its sessions end. */
export const createPartnerKey = endpoint({
  method: 'POST',
  path: '/partner_key',
  reply: type({ ...partnerKey.schema, key: string() }),
})

export const revokePartnerKey = endpoint({ method: 'DELETE', path: '/partner_key' })

/**
 * Only while the company has no admin. From then on its admins choose its users. It may also be the
 * provider's own.
 */
export const inviteFirstAdmin = endpoint({
  method: 'POST',
  path: '/customers/:customer/admin_invitation',
  body: type({ email: text(1000) }),
  reply: type(invitationLink),
})
