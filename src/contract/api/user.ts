import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { TECHNICIAN_ROLES } from '../rules/technicians.ts'
import { endpoint } from './endpoint.ts'
import { either, text, wholeNumber } from './shapes.ts'

/** A company's id or its uuid. */
export const companyReference = either(wholeNumber(1, 2_147_483_647), text(36))

export const company = type({
  id: integer(),
  uuid: string(),
  name: string(),
  /** An IANA name. */
  time_zone: string(),
  settings: type({ billing_tier: integer(), autopilot_status: boolean() }),
  provided_country: nullable(string()),
  ip_country: nullable(string()),
  /** Sent to admins only. */
  custom_collector_api_key: optional(nullable(string())),
  /** Among a technician's `supervised_customers`: what they may do there. */
  technician_role: optional(enums(TECHNICIAN_ROLES)),
})

export const user = type({
  id: integer(),
  /** The session that asked; null when there is none yet. */
  jti: nullable(string()),
  email: string(),
  name: string(),
  /** `admin`, `customer_manager` or `user`. */
  role: string(),
  /** An IANA name. */
  time_zone: string(),
  time_zone_name: string(),
  sign_in_count: integer(),
  show_tutorial: boolean(),
  otp_required_for_login: boolean(),
  company,
  supervised_customers: optional(array(company)),
  /** Set for a technician, whose `role` is that in the provider's own company. */
  technician: optional(boolean()),
  /** Set for the person who runs this server. */
  operator: optional(boolean()),
  /** Set in an MSP session, where `name` is the technician's and `company` the customer. */
  msp: optional(type({ name: string(), read_only: boolean() })),
})

export type Company = Infer<typeof company>
export type User = Infer<typeof user>

export const getUser = endpoint({
  method: 'GET',
  path: '/users/:id',
  query: type({ company_id: optional(companyReference) }),
  reply: user,
})

export const updateUser = endpoint({
  method: 'PUT',
  path: '/users/:id',
  body: type({
    user: type({
      name: optional(text(1000)),
      time_zone: optional(text(100)),
      language: optional(text(35)),
      show_tutorial: optional(boolean()),
    }),
  }),
  reply: user,
})
