import type { Generated, Selectable } from 'kysely'

export type Role = 'admin' | 'customer_manager' | 'user'

interface UsersTable {
  company_id: number
  id: Generated<number>
  /** Trimmed and in lower case. */
  email: string
  name: string
  role: Role
  password_hash: string
  time_zone: string
  sign_in_count: Generated<number>
  show_tutorial: boolean
  created_at: Date
}

interface SessionsTable {
  jti: string
  user_id: number
  keep_login: boolean
  created_at: Date
  /** When its newest token lapses. */
  expires_at: Date
}

export type UserRow = Selectable<UsersTable>

declare module '../database/tables.ts' {
  interface Tables {
    users: UsersTable
    sessions: SessionsTable
  }
}
