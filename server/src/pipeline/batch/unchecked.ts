import { sql, type RawBuilder } from 'kysely'
import type { Write } from '../../platform/database/prepared.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { TalliedBatch } from '../../traffic/batch/batch.ts'
import { quarterOf } from '../../traffic/store/quarters.ts'
import { currentLists } from '../../intel/coverage/lists.ts'

/** They record what of a batch goes unchecked: all of it while no list is on, and what was lost. */
export function uncheckedWrites(
  { companyId }: CompanyDb,
  { collectorId, events, traffic, rejected = 0, dropped = 0 }: TalliedBatch,
  now: Date,
  when: RawBuilder<boolean>,
): Write[] {
  const writes: Write[] = []
  if (traffic.hasOutbound) {
    writes.push(sql`
      insert into unmatched_spans as stored (company_id, collector_id, first_at, last_at)
      select ${companyId}::integer, ${collectorId}::uuid,
        ${new Date(traffic.firstTime)}::timestamptz, ${new Date(traffic.lastTime)}::timestamptz
      where ${when} and not exists (${currentLists(companyId, now)})
      on conflict (company_id, collector_id) do update set
        first_at = least(stored.first_at, excluded.first_at),
        last_at = greatest(stored.last_at, excluded.last_at)
    `)
  }
  // Every log has a bad line now and then. A batch that is mostly such lines shows a fault.
  const unread = rejected > events.length ? rejected : 0
  if (dropped + unread > 0) {
    writes.push(sql`
      insert into dropped_events as stored (company_id, quarter, collector_id, events, rejected)
      select ${companyId}, ${quarterOf(now.getTime())}, ${collectorId}, ${dropped}, ${unread}
      where ${when}
      on conflict (company_id, quarter, collector_id)
        do update set events = stored.events + excluded.events,
          rejected = stored.rejected + excluded.rejected
    `)
  }
  return writes
}
