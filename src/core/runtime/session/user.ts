import { array, boolean, integer, nullable, number, optional, string, type } from 'superstruct'
import type { Infer } from 'superstruct'
import { company, user as wireUser, type Company, type User } from '../../../contract/api/user.ts'

export const sessionUser = type({
  uid: integer(),
  email: string(),
  name: string(),
  role: string(),
  timezone: string(),
  time_zone_name: string(),
  sign_in_count: integer(),
  show_tutorial: boolean(),
  otp_required_for_login: boolean(),
  logging_out: boolean(),
  company,
  impersonated_company: optional(company),
  supervised_customers: optional(array(company)),
  /** Has a role at some of their company's customers, without being a customer manager. */
  technician: optional(boolean()),
  /** Runs this server. */
  operator: optional(boolean()),
  jti: nullable(string()),
  token: string(),
  /** When the token is half spent, by this device's clock, which may differ from the server's. */
  renewAt: optional(number()),
  /** By this device's clock. The idle time-out counts from here until there is input. */
  signedInAt: optional(number()),
  /** `alertStatus` is `show` or `hide`. */
  assistant: optional(type({ alertStatus: optional(string()), data: optional(type({})) })),
  keepLogin: boolean(),
  is2FA: boolean(),
  /** Entered by a partner's token. Such a user belongs to one tab. */
  isMsp: boolean(),
  /** The technician behind an MSP user. */
  msp: wireUser.schema.msp,
})

export type SessionUser = Infer<typeof sessionUser>

type LocalField =
  'signedInAt' | 'assistant' | 'token' | 'renewAt' | 'keepLogin' | 'isMsp' | 'is2FA' | 'logging_out'

/** The part of a session's user that the server decides. */
export function profileOf(user: User): Omit<SessionUser, LocalField> {
  return {
    uid: user.id,
    email: user.email,
    name: user.name,
    role: user.role,
    timezone: user.time_zone,
    time_zone_name: user.time_zone_name,
    sign_in_count: user.sign_in_count,
    show_tutorial: user.show_tutorial,
    otp_required_for_login: user.otp_required_for_login,
    company: user.company,
    supervised_customers: user.supervised_customers,
    technician: user.technician,
    operator: user.operator,
    jti: user.jti,
    msp: user.msp,
  }
}

export function isAdmin(user: Pick<SessionUser, 'role'> | undefined): boolean {
  return user?.role === 'admin'
}

export function isCustomerManager(user: Pick<SessionUser, 'role'> | undefined): boolean {
  return user?.role === 'customer_manager'
}

/** A customer manager or a technician: they can switch between customers. */
export function hasCustomers(user: Pick<SessionUser, 'role' | 'technician'> | undefined): boolean {
  return isCustomerManager(user) || user?.technician === true
}

/** A chosen company that the user may not see gives none, never another in its place. */
export function effectiveCompany(user: SessionUser, chosenUuid?: string): Company | undefined {
  if (!chosenUuid) return user.impersonated_company ?? user.company
  return [user.impersonated_company, user.company, ...(user.supervised_customers ?? [])].find(
    (candidate) => candidate?.uuid === chosenUuid.toLowerCase(),
  )
}
