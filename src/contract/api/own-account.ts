import { boolean, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { paged, text } from './shapes.ts'

/** Ends the user's other sessions. */
export const changePassword = endpoint({
  method: 'PUT',
  path: '/account/password',
  body: type({
    user: type({
      current_password: text(1000),
      password: text(1000),
      password_confirmation: text(1000),
    }),
  }),
})

const activeSession = type({
  jti: string(),
  /** It is the one that asked. */
  current: boolean(),
  address: nullable(string()),
  user_agent: nullable(string()),
  created_at: string(),
  last_used_at: string(),
})

export type ActiveSession = Infer<typeof activeSession>

/** The current one first, then by last use. */
export const listSessions = endpoint({
  method: 'GET',
  path: '/account/sessions',
  query: type(pageFields),
  reply: paged(activeSession),
})

export const endSession = endpoint({ method: 'DELETE', path: '/account/sessions/:uuid' })

export const endOtherSessions = endpoint({ method: 'DELETE', path: '/account/sessions' })

/** Someone who has no password must have signed in within ten minutes instead. */
const password = optional(text(1000))

const ownAddress = type({
  email: string(),
  confirmed: boolean(),
  /** The address that takes its place once the link that was mailed there is opened. */
  pending_email: nullable(string()),
})

export type OwnAddress = Infer<typeof ownAddress>

export const getOwnAddress = endpoint({ method: 'GET', path: '/account/email', reply: ownAddress })

/** Mails a `confirmation_token` to the new address, and voids any earlier request. */
export const requestAddressChange = endpoint({
  method: 'PUT',
  path: '/account/email',
  body: type({ email: text(1000), password, redirect_url: optional(text(2000)) }),
})

export const cancelAddressChange = endpoint({ method: 'DELETE', path: '/account/email/pending' })

const obstacle = nullable(type({ code: string(), message: string() }))

const ownDeparture = type({
  has_password: boolean(),
  /** The caller is its admin and its only user, so joining another company deletes this one. */
  alone: boolean(),
  obstacle_to_deleting: obstacle,
  obstacle_to_joining: obstacle,
})

export type OwnDeparture = Infer<typeof ownDeparture>

/** Whether the caller can leave their company, and with what result. */
export const getOwnDeparture = endpoint({
  method: 'GET',
  path: '/account/departure',
  reply: ownDeparture,
})

/** Deletes the caller's account at once. The company's data stays. */
export const deleteOwnAccount = endpoint({
  method: 'POST',
  path: '/account/deletion',
  body: type({ password }),
})

/** Moves the caller's account to the company that invited its address, and ends its sessions. */
export const joinCompany = endpoint({
  method: 'PUT',
  path: '/account/company',
  body: type({
    invitation_token: text(200),
    password,
    /** The name of the caller's own company, if they are `alone` in it. */
    company_to_delete: optional(text(1000)),
  }),
})
