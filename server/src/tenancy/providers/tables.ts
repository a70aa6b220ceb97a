import type { Generated } from 'kysely'

interface PartnerKeysTable {
  company_id: number
  hash: string
  last_characters: string
  created_at: Date
}

/** Kept by address, not by company, so that nothing in it tells whether the address is known. */
interface SupervisionRequestsTable {
  /** The provider that asks. */
  company_id: number
  id: Generated<number>
  email: string
  requested_by: string
  /** Hides it from the admin alone: the provider goes on seeing it until it lapses. */
  declined: Generated<boolean>
  expires_at: Date
}

interface CustomerGroupsTable {
  /** The provider. */
  company_id: number
  id: Generated<number>
  name: string
}

/** A company's request to become a provider, until the operator approves it. */
interface ProviderApplicationsTable {
  company_id: number
  user_id: number
  note: string
  declined: Generated<boolean>
  created_at: Date
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    customer_groups: CustomerGroupsTable
    provider_applications: ProviderApplicationsTable
    partner_keys: PartnerKeysTable
    supervision_requests: SupervisionRequestsTable
  }
}
