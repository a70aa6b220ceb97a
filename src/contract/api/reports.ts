import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { LANGUAGES } from '../i18n/languages.ts'
import { endpoint } from './endpoint.ts'
import { list, text } from './shapes.ts'

export const FREQUENCIES = ['weekly', 'monthly'] as const
export const MAX_RECIPIENTS = 20

export type Frequency = (typeof FREQUENCIES)[number]

const schedule = type({
  frequency: enums(['off', ...FREQUENCIES]),
  /** The admins of the company that the report is about. */
  to_admins: boolean(),
  recipients: list(text(1000), 1000),
  /** For recipients who have no account, and so no language of their own. */
  language: enums(LANGUAGES),
})

/** Days are YYYY-MM-DD in the company's time zone. */
const period = type({
  frequency: enums(FREQUENCIES),
  first_day: string(),
  last_day: string(),
  finished: boolean(),
})

const choice = type({
  frequency: enums(FREQUENCIES),
  /** Any day of the period. By default, the latest period that has ended. */
  day: optional(text(10)),
})

const reportSettings = type({
  /** The company's own, which comes before its provider's. */
  schedule: nullable(schedule),
  /** Its provider's default. */
  inherited: nullable(type({ frequency: schedule.schema.frequency, to_admins: boolean() })),
})

export type ReportSchedule = Infer<typeof schedule>
export type ReportPeriod = Infer<typeof period>
export type PeriodChoice = Infer<typeof choice>
export type ReportSettings = Infer<typeof reportSettings>

export const listReportPeriods = endpoint({
  method: 'GET',
  path: '/companies/:companyId/report_periods',
  reply: type({ periods: array(period) }),
})

/** One HTML file that loads nothing, by default in the language of the request. */
export const downloadReport = endpoint({
  method: 'GET',
  path: '/companies/:companyId/report',
  query: type({ ...choice.schema, language: optional(enums(LANGUAGES)) }),
  media: 'text/html',
})

/** Mails it to the schedule's recipients. Without a schedule, to the company's admins. */
export const sendReport = endpoint({
  method: 'POST',
  path: '/companies/:companyId/report_deliveries',
  body: choice,
  reply: type({ recipients: integer() }),
})

export const getReportSettings = endpoint({
  method: 'GET',
  path: '/companies/:companyId/report_schedule',
  reply: reportSettings,
})

export const setReportSchedule = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/report_schedule',
  body: schedule,
})

/** The provider's default applies again. */
export const removeReportSchedule = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/report_schedule',
})

export const getDefaultReportSchedule = endpoint({
  method: 'GET',
  path: '/default_report_schedule',
  reply: type({ schedule: nullable(schedule) }),
})

/** For every customer that has no schedule of its own. Its recipients get all their reports. */
export const setDefaultReportSchedule = endpoint({
  method: 'PUT',
  path: '/default_report_schedule',
  body: schedule,
})

export const exportUsage = endpoint({
  method: 'GET',
  path: '/customer_usage',
  /** YYYY-MM, in UTC. */
  query: type({ month: text(7) }),
  csv: true,
})
