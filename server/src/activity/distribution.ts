import { bucketIndex, type TimeRange } from '../../../src/core/rules/buckets.ts'
import { CONTACT_TYPES } from '../../../src/core/rules/threats.ts'
import type { Distribution } from '../../../src/core/wire/activity.ts'
import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import { dayOf, QUARTER, quarterOf, QUARTERS_A_DAY } from '../ingest/quarters.ts'
import type { Series } from '../ingest/tables.ts'

export interface DayCounts {
  day: number
  series: Series | 'Incidents'
  quarters: number[]
  sample: boolean
}

export function emptyDistribution(): Distribution {
  const threats = Object.fromEntries(CONTACT_TYPES.map((type) => [type, 0]))
  return { All: 0, ...threats, Incidents: 0, TotalThreats: 0 } as Distribution
}

export function readDayCounts(
  db: Database,
  companyId: number,
  range: TimeRange,
): Promise<DayCounts[]> {
  return db
    .selectFrom('day_counts')
    .innerJoin('collectors', (join) =>
      join
        .onRef('collectors.company_id', '=', 'day_counts.company_id')
        .onRef('collectors.id', '=', 'day_counts.collector_id'),
    )
    .where('day_counts.company_id', '=', companyId)
    .where('day', '>=', dayOf(quarterOf(range.from)))
    .where('day', '<=', dayOf(quarterOf(range.to - 1)))
    .select([
      'day',
      'series',
      // JSON is parsed natively, and the driver's array parser is not.
      sql<number[]>`to_json(quarters)`.as('quarters'),
      sql<boolean>`collectors.kind = 'sample'`.as('sample'),
    ])
    .execute()
}

/** One distribution for each bucket start, from the quarter hours that the range touches. */
export function distribute(
  rows: readonly DayCounts[],
  range: TimeRange,
  starts: readonly number[],
): Distribution[] {
  const buckets = starts.map(emptyDistribution)
  const first = quarterOf(range.from)
  const last = quarterOf(range.to - 1)
  for (const { day, series, quarters } of rows) {
    quarters.forEach((events, position) => {
      const quarter = day * QUARTERS_A_DAY + position
      if (events === 0 || quarter < first || quarter > last) return
      const bucket = buckets[Math.max(0, bucketIndex(starts, quarter * QUARTER))]
      if (!bucket) return
      bucket[series] += events
      if (series !== 'All' && series !== 'Incidents') bucket.TotalThreats += events
    })
  }
  return buckets
}

export function totalOf(rows: readonly DayCounts[], range: TimeRange): Distribution {
  return distribute(rows, range, [range.from])[0] ?? emptyDistribution()
}
