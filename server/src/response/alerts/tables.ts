import type { Generated } from 'kysely'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'

interface AlertSettingsTable {
  company_id: number
  /** User ids. One that has left the company is passed over. */
  recipients: number[]
  lowest_severity: Severity
  health: Generated<boolean>
  /** The cap's hour starts with the first incident after the last hour ended. */
  hour_ends_at: Date | null
  hour_count: Generated<number>
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    alert_settings: AlertSettingsTable
  }
}
