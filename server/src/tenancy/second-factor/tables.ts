import type { Generated } from 'kysely'

export interface SecondFactorsTable {
  company_id: number
  user_id: number
  /** Null for someone who has only passkeys, and whose row holds their backup codes. */
  sealed_key: string | null
  /** The 30-second step of the newest code accepted. Null until the enrolment is confirmed. */
  last_step: number | null
  /** Of the backup codes that are still unused. */
  backup_hashes: Generated<string[]>
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    second_factors: SecondFactorsTable
    /** A row for each company that requires a second factor. */
    second_factor_requirements: { company_id: number }
  }
}
