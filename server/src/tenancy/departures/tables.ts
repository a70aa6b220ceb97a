import type { Generated } from 'kysely'

/** Kept by address until it is accepted, so that nothing in it tells whether the address is known. */
interface HandoversTable {
  /** The customer. */
  company_id: number
  id: Generated<number>
  /** The provider that is leaving. */
  provider_id: number
  email: string
  /** The provider that has accepted. */
  successor_id: number | null
  expires_at: Date
}

interface CompanyDeletionsTable {
  company_id: number
  /** Null where the company's own admin asked. */
  provider_id: number | null
  requested_by: string
  due_at: Date
  /** From then on it cannot be cancelled, and is finished even after a crash. */
  begun: Generated<boolean>
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    handovers: HandoversTable
    company_deletions: CompanyDeletionsTable
  }
}

export type { CompanyDeletionsTable }
