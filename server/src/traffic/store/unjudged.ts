import { sql } from 'kysely'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

/** Has the detectors look at a period again, as if its events had just come. Hold the company's lock. */
export async function markUnjudged(db: CompanyDb, from: number, to: number): Promise<void> {
  await sql`
    update event_spans set unjudged_from = least(unjudged_from, ${new Date(from)}),
      unjudged_to = greatest(unjudged_to, ${new Date(to)}),
      unjudged_since = coalesce(unjudged_since, now())
    where ${db.owns('event_spans')} and last_at >= ${new Date(from)} and first_at <= ${new Date(to)}
  `.execute(db)
}

/** The same for what has arrived since a time, and at most 30 days of each collector. */
export async function markArrivalsUnjudged(db: CompanyDb, since: Date): Promise<void> {
  await sql`
    update event_spans set unjudged_to = last_at, unjudged_since = coalesce(unjudged_since, now()),
      unjudged_from = least(unjudged_from, greatest(
        first_at, last_at - interval '30 days',
        case when kind <> 'upload' then last_at - (last_seen_at - ${since}::timestamptz) end
      ))
    from ${db.table('collectors')}
    where ${db.owns('event_spans')} and id = collector_id and last_seen_at >= ${since}
  `.execute(db)
}
