import type { ColumnType, Generated } from 'kysely'
import type { Relevance } from '../../../src/core/rules/relevance.ts'

/** Read through `to_json`, since the drivers parse these arrays differently. */
type WrittenList = ColumnType<never, string[], string[]>

/** Nothing is stamped on traffic, so a change to a label also applies to the past. */
interface LabelsTable {
  company_id: number
  id: Generated<string>
  name: string
  relevance: Relevance
  ranges: WrittenList
  /** May still name a deleted collector, which has no traffic left to match. */
  collector_ids: WrittenList
}

declare module '../database/tables.ts' {
  interface Tables {
    labels: LabelsTable
  }
}
