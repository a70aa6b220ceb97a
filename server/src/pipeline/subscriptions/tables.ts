import type { Generated, Selectable } from 'kysely'

/** `duplicate`: AWS holds another quantity for the hour. `late`: it no longer takes that hour. */
export type Outcome = 'waiting' | 'accepted' | 'duplicate' | 'not_subscribed' | 'late'

/** What is sent is stored first and never changed, so that AWS knows a retry for what it is. */
interface UsageRecordsTable {
  company_id: number
  license_arn: string
  hour: Date
  dimension: string
  /** The time that AWS is given, within that hour. */
  stamped_at: Date
  quantity: number
  outcome: Generated<Outcome>
  /** AWS's MeteringRecordId. */
  record_id: string | null
}

export type UsageRecord = Selectable<UsageRecordsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    usage_records: UsageRecordsTable
  }
}
