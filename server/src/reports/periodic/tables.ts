import type { Generated } from 'kysely'
import type { Frequency } from '../../../../src/contract/api/reports.ts'
import type { Language } from '../../../../src/contract/i18n/languages.ts'

interface ReportSchedulesTable {
  company_id: number
  /** A provider's default, beside the schedule for its own company. */
  for_customers: boolean
  frequency: Frequency | 'off'
  to_admins: boolean
  language: Language
  /** When the frequency was chosen. No period that ended before is sent. */
  since: Date
}

/** A user is kept by id, so that their reports end with their account. */
interface ReportRecipientsTable {
  company_id: number
  id: Generated<number>
  for_customers: boolean
  user_id: number | null
  address: string | null
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    report_schedules: ReportSchedulesTable
    report_recipients: ReportRecipientsTable
    /** The latest period that went out on schedule. */
    sent_reports: { company_id: number; frequency: Frequency; first_day: string }
  }
}
