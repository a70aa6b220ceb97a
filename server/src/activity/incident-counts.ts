import { sql } from 'kysely'
import type { TimeRange } from '../../../src/core/rules/buckets.ts'
import type { Database } from '../database/tables.ts'
import { QUARTER, quarterOf, QUARTERS_A_DAY } from '../ingest/quarters.ts'
import { labelFilter } from '../labels/membership.ts'
import type { DayCounts } from './distribution.ts'
import { spreadCounts, type SparseCounts } from './labelled-counts.ts'

/** Counts each incident once, at its first contact, so that buckets add up to the period's total. */
export async function readIncidentCounts(
  db: Database,
  companyId: number,
  range: TimeRange,
  labels?: readonly string[] | null,
): Promise<DayCounts[]> {
  const labelled = labels?.length
    ? sql`id in (
        select incident_id from incident_endpoints
        where company_id = ${companyId} and ${await labelFilter(db, companyId, labels)}
      )`
    : sql`true`
  const { rows } = await sql<SparseCounts>`
    with counted as (
      select floor(date_part('epoch', first_at) / ${QUARTER / 1000}::int)::int as quarter, sample, count(*)
      from incidents where company_id = ${companyId} and ${labelled}
        and first_at >= ${new Date(quarterOf(range.from) * QUARTER)}
        and first_at < ${new Date((quarterOf(range.to - 1) + 1) * QUARTER)}
      group by 1, sample
    )
    select quarter / ${QUARTERS_A_DAY}::int as day, 'Incidents' as series, sample,
      json_object_agg(quarter % ${QUARTERS_A_DAY}::int, count) as counts
    from counted group by 1, sample
  `.execute(db)
  return spreadCounts(rows)
}
