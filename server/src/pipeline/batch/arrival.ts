import { sql } from 'kysely'
import type { ThreatContact } from '../../detection/indicators/contact.ts'
import { ALWAYS, type Write } from '../../platform/database/prepared.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Batch, TalliedBatch } from '../../traffic/batch/batch.ts'
import { diagnosticsWrite } from '../../traffic/diagnostics/diagnostics.ts'
import { addReasons } from '../../traffic/diagnostics/reasons.ts'
import { uncheckedWrites } from './unchecked.ts'

/** They add a batch to its collector's counters and diagnostics, and note what went unchecked. */
export function arrivalWrites(
  db: CompanyDb,
  batch: TalliedBatch,
  contacts: readonly ThreatContact[],
  now: Date,
  when = ALWAYS,
): Write[] {
  const { collectorId, events, rejected = 0, dropped = 0 } = batch
  const seenAt = events.length > 0 ? now : null
  const counters = sql`
    update collectors set
      events = events + ${events.length},
      rejected = rejected + ${rejected},
      dropped = dropped + ${dropped},
      first_seen_at = least(first_seen_at, ${seenAt}::timestamptz),
      last_seen_at = greatest(last_seen_at, ${seenAt}::timestamptz)
    where ${db.owns('collectors')} and id = ${collectorId} and ${when}
  `
  return [
    counters,
    diagnosticsWrite(db, batch, events, contacts, now, when),
    ...uncheckedWrites(db, batch, now, when),
  ]
}

export async function recordReasons(db: CompanyDb, batch: Batch): Promise<void> {
  const { collectorId, skipped = [], rejectedBy = [] } = batch
  await addReasons(db, collectorId, { skipped: [...skipped], rejected: [...rejectedBy] })
}
