import type { Generated, JSONColumnType, Selectable } from 'kysely'
import type { Grant } from '../sessions/caller.ts'
import type { Role } from '../sessions/tables.ts'

/** An invitation is no account yet, so it keeps nobody else from using its address. */
interface InvitationsTable {
  company_id: number
  id: Generated<number>
  /** Trimmed and in lower case. */
  email: string
  role: Role
  /** Only a customer manager's invitation has any. */
  technician_roles: JSONColumnType<Grant[], string | undefined>
  language: string
  /** As it was asked for. Its origin is checked at each sending. */
  redirect_url: string | null
  /** A name, so that it outlives the sender's account. */
  invited_by: string
  token_hash: string
  /** Of a second link, which the inviter was given. Unlike the mailed one, it proves no address. */
  shown_hash: string | null
  sent_at: Date
  expires_at: Date
}

export type InvitationRow = Selectable<InvitationsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    invitations: InvitationsTable
  }
}
