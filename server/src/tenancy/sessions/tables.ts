import type { Generated, Selectable } from 'kysely'
import type { KeyScope } from '../../../../src/contract/rules/key-scopes.ts'
import type { TechnicianRole } from '../../../../src/contract/rules/technicians.ts'

export type Role = 'admin' | 'customer_manager' | 'user'

interface UsersTable {
  company_id: number
  id: Generated<number>
  /** Trimmed and in lower case. */
  email: string
  name: string
  role: Role
  /** Null for someone who has only been invited, or who uses single sign-on alone. */
  password_hash: string | null
  /** When the address was shown to be theirs. */
  confirmed_at: Date | null
  /** Of their mail. */
  language: Generated<string>
  otp_required_for_login: Generated<boolean>
  time_zone: string
  sign_in_count: Generated<number>
  show_tutorial: boolean
  created_at: Date
}

/** The customer managers of one company look after another. */
interface SupervisionsTable {
  company_id: number
  manager_company_id: number
  /** The MSP's own name for the company. */
  external_id: string | null
  group_id: number | null
  created_at: Date
}

/** What one of a provider's users may do at its customers. */
interface TechnicianRolesTable {
  company_id: number
  user_id: number
  /** Null for the customers that none of the user's other rows covers. */
  group_id: number | null
  role: TechnicianRole
}

interface ApiKeysTable {
  company_id: number
  id: Generated<number>
  name: string
  hash: string
  last_characters: string
  scopes: KeyScope[]
  /** A customer manager made it. */
  reaches_customers: boolean
  /** Who made it. It works while they keep the role that let them. */
  user_id: number
  created_by: string
  created_at: Date
  /** To the minute. */
  last_used_at: Date | null
}

interface SessionsTable {
  jti: string
  /** For an MSP session, the manager who answers for the partner key. */
  user_id: number
  keep_login: boolean
  created_at: Date
  /** When its newest token lapses. */
  expires_at: Date
  kind: 'person' | 'msp'
  address: string
  user_agent: string
  /** To the minute. */
  last_used_at: Date
  /** This and what follows are set for MSP sessions alone. Null in one for all customers. */
  company_id: number | null
  manager_company_id: number | null
  technician: string | null
  read_only: Generated<boolean>
  embedded: Generated<boolean>
}

/** Where a person has signed in from lately. */
interface KnownAddressesTable {
  company_id: number
  user_id: number
  network: string
  /** What wrong passwords from there are counted under. */
  id: Generated<string>
  used_at: Date
}

export interface OneTimeTokensTable {
  hash: string
  purpose: string
  user_id: number | null
  company_id: number | null
  /** JSON. */
  payload: string
  expires_at: Date
}

export type UserRow = Selectable<UsersTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    users: UsersTable
    supervisions: SupervisionsTable
    technician_roles: TechnicianRolesTable
    api_keys: ApiKeysTable
    sessions: SessionsTable
    known_addresses: KnownAddressesTable
    one_time_tokens: OneTimeTokensTable
  }
}
