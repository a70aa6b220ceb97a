import type { Indicator } from './indicator.ts'

interface IndicatorSourcesTable {
  id: string
  /** Null for a public feed, which is stored once for every company. */
  company_id: number | null
  /** The upload that brought the list. Deleting it deletes the list. */
  collector_id: string | null
  name: string
  /** Null until the list is complete, and new whenever its indicators change. */
  version: string | null
  created_at: Date
}

interface IndicatorsTable extends Indicator {
  source_id: string
}

declare module '../database/tables.ts' {
  interface Tables {
    indicator_sources: IndicatorSourcesTable
    indicators: IndicatorsTable
  }
}
