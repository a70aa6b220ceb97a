import type { ColumnType, Generated, Selectable } from 'kysely'

interface PasskeysTable {
  company_id: number
  id: Generated<number>
  user_id: number
  /** This and the key are in base64url. */
  credential_id: string
  public_key: string
  /** How often the authenticator has signed, if it counts. A lower number betrays a copy. */
  counter: ColumnType<number | string, number, number>
  /** Of the page that made it, and the only one on which it is accepted. */
  origin: string
  name: string
  created_at: Date
  last_used_at: Date | null
}

export type PasskeyRow = Selectable<PasskeysTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    passkeys: PasskeysTable
  }
}
