import { sql, type RawBuilder } from 'kysely'
import { ALWAYS, prepared, withWrites, type Write } from '../../platform/database/prepared.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { TalliedBatch } from '../batch/batch.ts'
import { listSegment } from '../events/segment.ts'
import { waitingBatchWrite, type PreparedEvents } from '../events/write.ts'
import { quarterOf } from '../store/quarters.ts'
import { addMachineCounts, dayCountsWrite, type QuarterCount } from './day-counts.ts'
import { tally, tallyByClient } from './tally.ts'

/**
 * Stores a batch's events and counts, and makes the writes `alongside`. That is one statement for a
 * small batch of a company without labels. Hold the company's lock.
 */
export async function storeTraffic(
  db: CompanyDb,
  batch: TalliedBatch,
  events: PreparedEvents,
  alongside: Write[],
): Promise<void> {
  const writes = [...alongside]
  if (events && 'path' in events) await listSegment(db, events)
  if (events) writes.push(...trafficWrites(db, batch, events))
  const labels = await prepared(
    db,
    withWrites(writes, sql`select from ${db.table('labels')} limit 1`),
  )
  if (labels.length === 0) return
  const clients = [...tallyByClient(batch.events)]
  await addMachineCounts(
    db,
    clients.flatMap(([client, quarters]) => countsOf(batch, quarters, client)),
  )
}

/** What a company without labels needs of that, but for listing a segment. */
export function trafficWrites(
  db: CompanyDb,
  batch: TalliedBatch,
  events: NonNullable<PreparedEvents>,
  when = ALWAYS,
): Write[] {
  return [
    ...('path' in events ? [] : [waitingBatchWrite(events, when)]),
    spanWrite(db, batch, when),
    dayCountsWrite(db, countsOf(batch, batch.traffic.quarters), when),
  ]
}

function countsOf(
  { collectorId }: TalliedBatch,
  quarters: Map<number, number>,
  client?: string,
): QuarterCount[] {
  return [...quarters].map(([quarter, events]) => ({
    collector_id: collectorId,
    client,
    series: 'All',
    quarter,
    events,
  }))
}

function spanWrite(
  db: CompanyDb,
  { collectorId, traffic, ends = [] }: TalliedBatch,
  when: RawBuilder<boolean>,
): Write {
  const late = tally(ends)
  const first = new Date(Math.min(traffic.firstTime, late.firstTime))
  const last = new Date(Math.max(traffic.lastTime, late.lastTime))
  return sql`
    insert into event_spans as stored (
      company_id, collector_id, first_at, last_at, unswept_from,
      unjudged_from, unjudged_to, unjudged_since
    )
    select ${db.companyId}, ${collectorId},
      ${first}, ${last}, ${quarterOf(first.getTime())}, ${first}, ${last}, now()
    where ${when}
    on conflict (company_id, collector_id) do update set
      first_at = least(stored.first_at, excluded.first_at),
      last_at = greatest(stored.last_at, excluded.last_at),
      unswept_from = least(stored.unswept_from, excluded.unswept_from),
      unjudged_from = least(stored.unjudged_from, excluded.unjudged_from),
      unjudged_to = greatest(stored.unjudged_to, excluded.unjudged_to),
      unjudged_since = coalesce(stored.unjudged_since, excluded.unjudged_since)
  `
}
