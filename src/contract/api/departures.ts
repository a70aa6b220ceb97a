import { array, boolean, integer, nullable, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

export const GRACE_DAYS = 30
/** Of each kind, the oldest are listed. */
export const MOST_DEPARTURES = 1000

const deletion = type({ requested_by: string(), due_at: string() })
const ofCustomer = { customer_id: integer(), customer_name: string() }

const handover = type({
  id: integer(),
  ...ofCustomer,
  provider_name: string(),
  /** Of the customer manager to whom it was offered. */
  email: string(),
  /** Set once that provider has accepted, and the customer's admin is yet to agree. */
  successor_name: nullable(string()),
  expires_at: string(),
})

const departures = type({
  offered: array(handover),
  received: array(handover),
  deletions: array(type({ ...ofCustomer, ...deletion.schema })),
})

const companyDeparture = type({ deletion: nullable(deletion), handovers: array(handover) })

export type Handover = Infer<typeof handover>
export type Deletion = Infer<typeof deletion>
export type Departures = Infer<typeof departures>
export type CompanyDeparture = Infer<typeof companyDeparture>

/** The company's name, typed out, so that a slip cannot delete another. */
const confirmation = type({ name: text(1000) })

/** A provider's handovers and deletions that are under way. */
export const listDepartures = endpoint({ method: 'GET', path: '/departures', reply: departures })

/** Replaces an earlier offer. The reply is the same whether or not the address is a manager's. */
export const offerHandover = endpoint({
  method: 'POST',
  path: '/customers/:customer/handover',
  body: type({ email: text(1000) }),
})

export const acceptHandover = endpoint({
  method: 'POST',
  path: '/handovers/:id/acceptance',
  /** False while the customer's admin is yet to agree. */
  reply: type({ completed: boolean() }),
})

/** Withdraws an offer, or declines one. */
export const cancelHandover = endpoint({ method: 'DELETE', path: '/handovers/:id' })

export const scheduleCustomerDeletion = endpoint({
  method: 'POST',
  path: '/customers/:customer/deletion',
  body: confirmation,
  reply: deletion,
})

export const cancelCustomerDeletion = endpoint({
  method: 'DELETE',
  path: '/customers/:customer/deletion',
})

export const getCompanyDeparture = endpoint({
  method: 'GET',
  path: '/companies/:companyId/departure',
  reply: companyDeparture,
})

export const approveHandover = endpoint({
  method: 'POST',
  path: '/companies/:companyId/handovers/:id/approval',
})

export const refuseHandover = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/handovers/:id',
})

export const scheduleCompanyDeletion = endpoint({
  method: 'POST',
  path: '/companies/:companyId/deletion',
  body: confirmation,
  reply: deletion,
})

export const cancelCompanyDeletion = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/deletion',
})

/** Gives a link that works once, with no other credential. */
export const createCompanyExport = endpoint({
  method: 'POST',
  path: '/companies/:companyId/exports',
  reply: type({ url: string(), expires_at: string() }),
})

export const downloadCompanyExport = endpoint({
  method: 'GET',
  path: '/company_export',
  query: type({ token: text(200) }),
  media: 'application/zip',
})
