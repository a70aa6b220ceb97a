import { sql } from 'kysely'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Period } from '../judge/windows.ts'
import { LOOK_BACK } from './history.ts'
import { isBeingRead } from './scope.ts'

/** The times of a collector's events that have come since it was last judged. */
export interface Span extends Period {
  collectorId: string
  sample: boolean
  /** An upload or the sample. */
  isWhole: boolean
}

/** One collector's, or else those of all that are not being read. */
export async function readSpans(db: CompanyDb, collectorId?: string): Promise<Span[]> {
  const isWanted = collectorId
    ? sql`id = ${collectorId}`
    : sql`not ${isBeingRead(db.table('uploads'), sql`collectors.id`)}`
  const { rows } = await sql<Omit<Span, keyof Period> & { first: Date; last: Date }>`
    select id as "collectorId", kind = 'sample' as sample, kind in ('sample', 'upload') as "isWhole",
      unjudged_from as first, unjudged_to as last
    from ${db.table('collectors')} join ${db.table('event_spans')} on collector_id = id
    where unjudged_since is not null and ${isWanted}
  `.execute(db)
  return rows.map(({ first, last, ...span }) => ({
    ...span,
    from: first.getTime(),
    to: last.getTime() + 1,
  }))
}

/** An upload of earlier days is also the history of those after it, which tells what is new. */
export const reachOf = ({ from, to, isWhole, sample }: Span): Period => ({
  from,
  to: isWhole && !sample ? to + LOOK_BACK : to,
})

/** A span that has grown since it was read stays. */
export async function clearSpan(db: CompanyDb, { collectorId, from, to }: Span): Promise<void> {
  await db
    .updateTable('event_spans')
    .set({ unjudged_from: null, unjudged_to: null, unjudged_since: null })
    .where('collector_id', '=', collectorId)
    .where('unjudged_from', '>=', new Date(from))
    .where('unjudged_to', '<', new Date(to))
    .execute()
}
