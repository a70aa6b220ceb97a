import type { Generated, Selectable } from 'kysely'
import type { Routing } from '../../../../src/contract/api/webhooks.ts'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { AlertFormat } from '../../../../src/contract/rules/alert-formats.ts'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'

export interface DeliveryResult {
  at: string
  status: number | null
  /** Null for a success. */
  problem: Message | null
}

export interface Outcome extends Omit<DeliveryResult, 'at'> {
  /** No later attempt would do better. */
  isFinal?: boolean
}

interface WebhooksTable {
  company_id: number
  id: Generated<number>
  name: string
  /** For mail, the address. */
  origin: string
  format: Generated<AlertFormat>
  /** Of the formats that people read. */
  language: Generated<string>
  sealed_url: string
  sealed_secret: string
  sealed_previous_secret: string | null
  rotated_at: Date | null
  enabled: Generated<boolean>
  lowest_severity: Severity
  health: Generated<boolean>
  /** It may name customers and groups that have gone. */
  routing: Routing | null
  /** What was mailed to the address, to prove that it wants alerts. */
  sealed_code: string | null
  code_entered: Generated<boolean>
  /** Mail sent in the current hour. */
  hour_ends_at: Date | null
  hour_count: Generated<number>
  last_result: DeliveryResult | null
  created_at: Date
}

export type WebhookRow = Selectable<WebhooksTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    webhooks: WebhooksTable
  }
}
