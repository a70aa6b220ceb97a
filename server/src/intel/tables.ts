import type { Generated } from 'kysely'
import type { Indicator, IndicatorKind } from './indicator.ts'

interface IndicatorSourcesTable {
  id: string
  /** Null for a public feed, which is stored once for every company. */
  company_id: number | null
  /** The upload that brought the list. Deleting it deletes the list. */
  collector_id: string | null
  name: string
  /** Null until the list is complete, and new whenever its indicators change. */
  version: string | null
  /** Set on a new copy of that source while it is being read. */
  replaces: string | null
  /** The company's indicators that were entered one by one. */
  entered: Generated<boolean>
  /** How many indicators a list or feed holds. */
  size: Generated<number>
  created_at: Date
}

interface IndicatorsTable extends Omit<Indicator, 'expires'> {
  source_id: string
  expires_at: Date | null
  /** The version of its source that brought it, if that was an update. */
  added_in: string | null
}

interface AllowedEntriesTable {
  company_id: number
  id: Generated<string>
  position: Generated<number>
  kind: IndicatorKind
  value: string
  note: string
  created_by: string
  created_at: Date
}

declare module '../database/tables.ts' {
  interface Tables {
    indicator_sources: IndicatorSourcesTable
    indicators: IndicatorsTable
    source_subscriptions: { company_id: number; source_id: string }
    allowed_entries: AllowedEntriesTable
  }
}
