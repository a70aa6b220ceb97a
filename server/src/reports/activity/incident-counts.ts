import { sql } from 'kysely'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { sliceIncidents } from '../../incidents/read/slices.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { QUARTER } from '../../traffic/store/quarters.ts'
import { bucketEdges } from './buckets.ts'
import type { BucketCount, CountsQuery } from './distribution.ts'

/** Counts each incident once, at its first contact, so that buckets add up to the period's total. */
export async function readIncidentCounts(
  db: CompanyDb,
  { range, starts = [], labels }: CountsQuery,
): Promise<BucketCount[]> {
  const labelled = labels?.length
    ? sql`exists (
        select from ${db.table('incident_endpoints')} where incident_id = incidents.id
          and ${await labelFilter(db, labels)} offset 0
      )`
    : sql`true`
  const edges = bucketEdges(range, starts).map((quarter) => new Date(quarter * QUARTER))
  const counts: BucketCount[][] = []
  for (const slice of await sliceIncidents(db, { readsEndpoints: !!labels?.length })) {
    const { rows } = await sql<BucketCount>`
      select width_bucket(first_at, ${edges}::timestamptz[]) - 1 as bucket, 'Incidents' as series,
        sample, count(*)
      from ${db.table('incidents')}
      where findings_removed_at is null and not ${IS_ALLOWED} and ${slice('id')} and ${labelled}
        and first_at >= ${edges[0]} and first_at < ${edges.at(-1)}
      group by 1, sample
    `.execute(db)
    counts.push(rows)
  }
  return counts.flat()
}
