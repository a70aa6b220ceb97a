import type { Generated, Selectable } from 'kysely'
import type { SubscriptionState } from '../../../../src/contract/api/cloud-account.ts'
import type { Tier } from '../../../../src/contract/rules/tiers.ts'

/** A company's marketplace subscription. A licence is linked to one company at most. */
interface CloudAccountsTable {
  company_id: number
  license_arn: string
  uuid: Generated<string>
  aws_account_id: string
  /** Null while the link waits on a mail confirmation. It then blocks nobody. */
  linked_at: Date | null
  /** It sets the tier and is metered. False if it was linked before the listing was described. */
  followed: Generated<boolean>
  state: Generated<SubscriptionState>
  /** What it pays for. */
  tier: Tier | null
  /** The contract's quantity of each dimension. */
  allowances: Generated<Record<string, number>>
  expires_at: Date | null
  ended_at: Date | null
  /** When AWS last told its state. */
  checked_at: Date | null
  /** Null when nothing more is to be asked or sent. */
  check_at: Date | null
  /** The time of the latest event from AWS, since they can come in any order. */
  event_at: Date | null
  /** The same, if that event ended the licence. */
  cancelled_at: Date | null
  /** The start of the first hour whose usage is still to be recorded. */
  metered_to: Date | null
}

export type Subscription = Selectable<CloudAccountsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    cloud_accounts: CloudAccountsTable
  }
}
