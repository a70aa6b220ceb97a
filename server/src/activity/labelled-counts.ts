import { sql } from 'kysely'
import type { TimeRange } from '../../../src/core/rules/buckets.ts'
import type { Database } from '../database/tables.ts'
import { quarterOf, QUARTERS_A_DAY } from '../ingest/quarters.ts'
import { labelFilter } from '../labels/membership.ts'
import type { DayCounts } from './distribution.ts'

export type SparseCounts = Omit<DayCounts, 'quarters'> & { counts: Record<number, number> }

/** The daily roll-up knows no clients, so a label's counts are added up from theirs. */
export async function readLabelledCounts(
  db: Database,
  companyId: number,
  range: TimeRange,
  labels: readonly string[],
): Promise<DayCounts[]> {
  const wanted = sql`
    company_id = ${companyId}
    and collector_id = any(array(select id from collectors where company_id = ${companyId}))
    and quarter between ${quarterOf(range.from)} and ${quarterOf(range.to - 1)}
    and ${await labelFilter(db, companyId, labels)}
  `
  const { rows } = await sql<SparseCounts>`
    with counted as (
      select quarter, series, sum(events) as events, collector_id in (
        select id from collectors where company_id = ${companyId} and kind = 'sample'
      ) as sample
      from (
        select collector_id, quarter, 'All' as series, events from client_counts where ${wanted}
        union all
        select collector_id, quarter, threat_type, events from contacts where ${wanted}
      ) as labelled
      group by quarter, series, 4
    )
    select quarter / ${QUARTERS_A_DAY}::int as day, series, sample,
      json_object_agg(quarter % ${QUARTERS_A_DAY}::int, events) as counts
    from counted group by 1, series, sample
  `.execute(db)
  return spreadCounts(rows)
}

export function spreadCounts(rows: SparseCounts[]): DayCounts[] {
  return rows.map(({ counts, ...row }) => ({
    ...row,
    quarters: Array.from({ length: QUARTERS_A_DAY }, (_, position) => counts[position] ?? 0),
  }))
}
