import type { Generated } from 'kysely'
import type { ContactType } from '../../../src/core/rules/threats.ts'
import type { Diagnostics, ParsedRecord } from '../../../src/core/wire/diagnostics.ts'
import type { Evidence } from '../incidents/finding.ts'
import type { RejectedLine } from './diagnostics.ts'

export type Series = 'All' | ContactType

/** How many events had each set of DNS answers. A set is written sorted, with spaces between. */
export type AnswerCounts = Record<string, number>

interface Collected {
  company_id: number
  collector_id: string
}

interface BatchesTable extends Collected {
  id: string
  received_at: Date
}

interface DayCountsTable extends Collected {
  day: number
  series: Series
  /** One count for each quarter hour of the UTC day. */
  quarters: number[]
}

interface EventSpansTable extends Collected {
  first_at: Date
  last_at: Date
}

interface ClientCountsTable extends Collected {
  quarter: number
  client: string
  client_name: string | null
  events: number
}

interface SightingsTable extends Collected {
  destination: string
  quarter: number
  client: string
  first_at: Date
  events: number
  answers: AnswerCounts | null
  /** How many events had each URL, for a bounded number of them. */
  urls: Record<string, number> | null
}

interface ContactsTable extends Collected {
  id: Generated<number>
  /** The list that holds the indicator. */
  source_id: string
  at: Date
  quarter: number
  client: string
  client_name: string | null
  destination: string
  adversary: string
  threat_type: ContactType
  evidence: Evidence
  /** An indicator matched; false for a detector's finding. */
  confirmed: boolean
  /** One, unless the contact was found afterwards and stands for a sighting. */
  events: number
  test: boolean
  sample: boolean
  found_afterwards: boolean
}

export interface DiagnosticsTable extends Collected {
  format: string | null
  records: ParsedRecord[]
  rejections: (RejectedLine & { at: string })[]
  /** Zero where the times look right, null where nothing tells. */
  shift_minutes: number | null
  test: Diagnostics['test']
}

declare module '../database/tables.ts' {
  interface Tables {
    batches: BatchesTable
    day_counts: DayCountsTable
    event_spans: EventSpansTable
    client_counts: ClientCountsTable
    sightings: SightingsTable
    collector_diagnostics: DiagnosticsTable
    contacts: ContactsTable
    indicator_epochs: { company_id: number; epoch: number }
  }
}
