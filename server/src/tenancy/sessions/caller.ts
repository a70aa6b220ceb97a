import type { KeyScope } from '../../../../src/contract/rules/key-scopes.ts'
import type { TechnicianRole } from '../../../../src/contract/rules/technicians.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Role } from './tables.ts'

/** A role at one group of a provider's customers, or without a group, at all the others. */
export interface Grant {
  group_id: number | null
  role: TechnicianRole
}

/** Who is behind a token or an API key. */
export interface Caller {
  /** In an MSP session, the manager who answers for the partner key. For a key, who made it. */
  userId: number
  /** Always `user` in an MSP session. `meets` tells what a caller may do. */
  role: Role
  /** For the audit log: a person's address, a technician's name, or a key's. */
  label: string
  /** The caller's own company, or an MSP session's customer. Act on the call's `company`. */
  home: CompanyRow
  /** What they may do at the call's `company`. */
  rights: TechnicianRole
  /** What they may do at the customers of `home`. */
  grants: Grant[]
  msp?: { companyId: number; name: string; readOnly: boolean; embedded: boolean }
  /** They run this server, and call in person. */
  isOperator?: boolean
  /** Set for an API key. */
  scopes?: KeyScope[]
  /** Whose pages may use the token, beside the operator's. */
  origins: string[]
  jti: string
  keepLogin: boolean
  tokenExpiresAt: Date
}

export const MANAGER_GRANTS: Grant[] = [{ group_id: null, role: 'admin' }]
