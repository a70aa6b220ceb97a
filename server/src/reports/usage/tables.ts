/** It is the provider's, and so outlasts the customer's events, its supervision and the customer. */
interface CustomerUsageTable {
  company_id: number
  /** YYYY-MM, in UTC. */
  month: string
  customer_uuid: string
  supervised_since: Date
  name: string
  external_id: string | null
  machines: number
  events: number
  /** All that its collectors had ever sent when it was counted. While that stays, so does the count. */
  received: number
  counted_at: Date
  /** The month is over, and is not counted again. */
  settled: boolean
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    customer_usage: CustomerUsageTable
  }
}

export type { CustomerUsageTable as Usage }
