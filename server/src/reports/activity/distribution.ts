import { sql } from 'kysely'
import type { Distribution } from '../../../../src/contract/api/activity.ts'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import { CONTACT_TYPES } from '../../../../src/contract/rules/threats.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { pendingRecounts, recountStep } from '../../traffic/labels/recount.ts'
import { dayOf, quarterOf } from '../../traffic/store/quarters.ts'
import type { Series } from '../../traffic/store/tables.ts'
import { allowedContacts } from './allowed-contacts.ts'
import { bucketEdges, cutIntoDays } from './buckets.ts'

export interface CountsQuery {
  range: TimeRange
  /** The buckets' first instants. Without them the range is one bucket. */
  starts?: readonly number[]
  /** With any, only the endpoints that have one of them are counted. */
  labels?: readonly string[] | null
}

export interface BucketCount {
  bucket: number
  series: Series | 'Incidents'
  sample: boolean
  count: number
}

function emptyDistribution(): Distribution {
  const threats = Object.fromEntries(CONTACT_TYPES.map((type) => [type, 0]))
  return { All: 0, ...threats, Incidents: 0, TotalThreats: 0 } as Distribution
}

/**
 * A day's row holds running totals, so any part of the day is one subtraction. After a change of
 * labels, a filtered read first takes the recount as far back as its range.
 */
export async function readEventCounts(
  services: Services,
  db: CompanyDb,
  query: CountsQuery,
): Promise<BucketCount[]> {
  const { range, starts = [], labels } = query
  const labelled = labels?.length ? await labelFilter(db, labels) : sql`true`
  const source = labels?.length
    ? sql`${db.table('label_counts')} where labels && ${labels}::uuid[]`
    : sql`${db.table('day_counts')} where true`
  const pieces = JSON.stringify(cutIntoDays(bucketEdges(range, starts)))
  const firstDay = dayOf(quarterOf(range.from))
  const lastDay = dayOf(quarterOf(range.to - 1))
  const isStale = labels?.length
    ? sql`exists (select from ${pendingRecounts(db, firstDay)})`
    : sql`false`
  // One JSON value crosses from the database far faster than thousands of rows.
  const { rows } = await sql<{ counts: BucketCount[] | null; stale: boolean }>`
    with pieces as (
      select * from json_to_recordset(${pieces}::json) as piece (bucket int, day int, first int, beyond int)
    )
    select ${isStale} as stale, json_agg(counted) as counts from (
      select bucket, series, sample, sum(count) as count from (
        select bucket, series::text, sample, running[beyond] - coalesce(running[first], 0) as count
        from pieces join (
          select day, series, running, collector_id in (
            select id from ${db.table('collectors')} where kind = 'sample'
          ) as sample
          from ${source} and day between ${firstDay} and ${lastDay}
        ) as days using (day)
        union all ${allowedContacts(db, sql`pieces`, [firstDay, lastDay], labelled)}
      ) as parts group by bucket, series, sample
    ) as counted
  `.execute(db)
  if (!rows[0]?.stale) return rows[0]?.counts ?? []
  while (await recountStep(services, db, firstDay));
  return readEventCounts(services, db, query)
}

export function distribute(counts: readonly BucketCount[], buckets: number): Distribution[] {
  const distributions = Array.from({ length: buckets }, emptyDistribution)
  for (const { bucket, series, count } of counts) {
    const distribution = distributions[bucket]
    if (!distribution) continue
    distribution[series] += count
    if (series !== 'All' && series !== 'Incidents') distribution.TotalThreats += count
  }
  return distributions
}

/** For counts that were read as one bucket. */
export function totalOf(counts: readonly BucketCount[]): Distribution {
  return distribute(counts, 1)[0] ?? emptyDistribution()
}
