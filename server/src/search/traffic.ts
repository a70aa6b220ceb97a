import { sql, type RawBuilder } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Filter } from './filters.ts'
import { splitRange, type Quarters } from './spans.ts'

/**
 * The matching traffic of a range as a relation: from visits where they cover it, else from
 * sightings. Use it in the same repeatable-read transaction, since late data voids visits.
 */
export async function selectTraffic(
  db: Database,
  companyId: number,
  range: Quarters,
  filters: Filter[],
): Promise<RawBuilder<unknown>> {
  const { summed, gaps } = await splitRange(db, companyId, range)
  const all = (conditions: RawBuilder<boolean>[]): RawBuilder<unknown> =>
    sql.join(conditions, sql` and `)
  const fromVisits = sql`
    select client, destination, events, first_at, last_at, last_quarter from visits
    where company_id = ${companyId} and start = any(${summed}::int[])
      and ${all(filters.map(({ onVisits }) => onVisits))}
  `
  const fromSightings = gaps.map(({ start, end }) => {
    const within = sql<boolean>`company_id = ${companyId} and quarter >= ${start} and quarter < ${end}`
    return sql`
      select client, destination, events, first_at, last_at, quarter from sightings
      where ${within} and ${all(filters.map(({ onSightings }) => onSightings(within)))}
    `
  })
  return sql`(${sql.join([fromVisits, ...fromSightings], sql` union all `)})`
}
