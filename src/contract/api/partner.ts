import { boolean, integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { paged, text, wholeNumber } from './shapes.ts'
import { company, companyReference } from './user.ts'

/** A supervised company, as its provider sees it. */
export const customer = type({
  ...company.schema,
  /** The provider's own name for the company. */
  external_id: nullable(string()),
  supervised_since: string(),
  /** While it has none, its provider may invite one. */
  has_admin: boolean(),
  group_id: nullable(integer()),
})

// Wider than the rules allow, so that a slip gets the rule's own message.
export const newCustomer = type({
  name: text(1000),
  external_id: optional(text(1000)),
  /** An IANA name; the provider's by default. */
  time_zone: optional(text(100)),
})

export const customerQuery = type({
  ...pageFields,
  /** A part of the name or of the external id, in any case. */
  search: optional(text(255)),
  external_id: optional(text(255)),
  group_id: optional(wholeNumber(1, 2_147_483_647)),
})

export type Customer = Infer<typeof customer>
export type NewCustomer = Infer<typeof newCustomer>
export type CustomerQuery = Infer<typeof customerQuery>

// These take the partner API key as their bearer token.

export const listPartnerCompanies = endpoint({
  method: 'GET',
  path: '/partner/companies',
  query: customerQuery,
  reply: paged(customer),
})

/** Sent again with the same `external_id`, it gives the company that it made before, with 200. */
export const createPartnerCompany = endpoint({
  method: 'POST',
  path: '/partner/companies',
  body: type({ company: newCustomer }),
  reply: customer,
})

const tokenRequest = type({
  technician: text(1000),
  read_only: optional(boolean()),
  /** For `getToken`: the session lasts minutes even if the token is opened as a link. */
  embedded: optional(boolean()),
})

const tokenReply = type({
  msp_auth_token: string(),
  /** In seconds. */
  expires_in: integer(),
  /** Opens the company in the portal. It holds the token, so it too works once. */
  url: string(),
})

export type TokenRequest = Infer<typeof tokenRequest>
export type TokenReply = Infer<typeof tokenReply>

export const createMspToken = endpoint({
  method: 'POST',
  path: '/partner/companies/:customer/tokens',
  body: tokenRequest,
  reply: tokenReply,
})

/** The same for all the provider's customers at once, as the incident queue needs. */
export const createProviderToken = endpoint({
  method: 'POST',
  path: '/partner/tokens',
  body: tokenRequest,
  reply: tokenReply,
})

export const getCustomerCollectorKey = endpoint({
  method: 'GET',
  path: '/partner/companies/:customer/collector_api_key',
  reply: type({ custom_collector_api_key: nullable(string()) }),
})

/** Ends a technician's sessions, live updates and unused tokens. It bars no new token. */
export const revokeTechnician = endpoint({
  method: 'POST',
  path: '/partner/revocations',
  body: type({
    /** As named for their tokens, in any case. */
    technician: text(1000),
    /** Without it, at every customer. */
    company: optional(companyReference),
  }),
  reply: type({ sessions_ended: integer() }),
})
