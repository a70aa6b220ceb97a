import { sql } from 'kysely'
import type { Topic } from '../../../src/core/wire/live.ts'
import type { Database } from '../database/tables.ts'
import { together } from '../database/together.ts'
import { detect, findingsOf } from '../detection/detect.ts'
import { recordFindings } from '../incidents/record.ts'
import type { Matcher } from '../intel/indicator.ts'
import { metrics } from '../metrics/metrics.ts'
import type { Services } from '../services.ts'
import { storeDiagnostics, type BatchNotes } from './diagnostics.ts'
import type { NetworkEvent } from './event.ts'
import { inSlices } from './slices.ts'
import { storableEvents } from './storable.ts'
import { findingOf, type ThreatContact } from './store-contacts.ts'
import { storeTraffic, type Origin } from './store-traffic.ts'
import { tally } from './tally.ts'
import { withMatcher } from './with-matcher.ts'

export interface Batch extends Origin, BatchNotes {
  /** A batch that comes again under the same id counts once. Without one, nothing is noted. */
  batchId?: string
  events: readonly NetworkEvent[]
  /** How many records the sender could not read. */
  rejected?: number
  /** How many events the sender lost. */
  dropped?: number
}

export interface Receipt {
  events: number
  matches: number
  duplicate: boolean
}

/** The collector was deleted. Sending the batch again will not help. */
export class CollectorGone extends Error {}

/** The one road for all metadata. When it resolves, the whole batch is committed. */
export async function ingest(services: Services, batch: Batch): Promise<Receipt> {
  const { companyId, collectorId, dropped = 0 } = batch
  const startedAt = performance.now()
  const now = services.clock.now()
  const events = await storableEvents(batch.events)
  const rejected = (batch.rejected ?? 0) + batch.events.length - events.length
  const traffic = await tally(events)

  const stored = await withMatcher(services, companyId, async (db, matcher) => {
    if (!(await claimBatch(db, batch, now))) return undefined
    async function store(): Promise<ThreatContact[]> {
      const [, contacts] = await together(
        storeTraffic(db, batch, traffic),
        matchEvents(events, matcher, collectorId),
      )
      await countArrival(db, batch, { events: events.length, rejected, dropped }, now)
      await storeDiagnostics(db, batch, events, contacts, now)
      return contacts
    }
    const [contacts, detections] = await together(store(), detect(db, batch, events, matcher, now))
    const guesses = await findingsOf(db, batch, events, detections, matcher)
    const findings = [...contacts.map(findingOf), ...guesses]
    await recordFindings(db, services, companyId, findings)
    return { matches: contacts.length, findings: findings.length }
  })
  if (!stored) return { events: 0, matches: 0, duplicate: true }

  services.use(metrics).countBatch(events.length, rejected, (performance.now() - startedAt) / 1000)
  services.live.publish(companyId, topicsOf(events.length, stored.findings))
  return { events: events.length, matches: stored.matches, duplicate: false }
}

async function matchEvents(
  events: NetworkEvent[],
  matcher: Matcher,
  collectorId: string,
): Promise<ThreatContact[]> {
  const contacts: ThreatContact[] = []
  for await (const slice of inSlices(events)) {
    for (const event of slice) {
      const match = event.inbound ? undefined : matcher.match(event)
      if (match) contacts.push({ collectorId, event, match, events: 1, foundAfterwards: false })
    }
  }
  return contacts
}

async function claimBatch(db: Database, batch: Batch, now: Date): Promise<boolean> {
  const { batchId = null } = batch
  const { rows } = await sql<{ known: boolean; fresh: boolean }>`
    with collector as (
      select company_id, id from collectors
      where company_id = ${batch.companyId} and id = ${batch.collectorId} for key share
    ), claimed as (
      insert into batches (company_id, collector_id, id, received_at)
      select company_id, id, ${batchId}::text, ${now}::timestamptz from collector
      where ${batchId}::text is not null
      on conflict do nothing returning id
    )
    select exists (select from collector) as known, exists (select from claimed) as fresh
  `.execute(db)
  if (!rows[0]?.known) throw new CollectorGone(`Collector ${batch.collectorId} no longer exists`)
  return batchId === null || rows[0].fresh
}

async function countArrival(
  db: Database,
  origin: Origin,
  counts: { events: number; rejected: number; dropped: number },
  now: Date,
): Promise<void> {
  const seenAt = counts.events > 0 ? now : null
  await sql`
    update collectors set
      events = events + ${counts.events},
      rejected = rejected + ${counts.rejected},
      dropped = dropped + ${counts.dropped},
      first_seen_at = least(first_seen_at, ${seenAt}::timestamptz),
      last_seen_at = greatest(last_seen_at, ${seenAt}::timestamptz)
    where company_id = ${origin.companyId} and id = ${origin.collectorId}
  `.execute(db)
}

function topicsOf(events: number, findings: number): Topic[] {
  if (findings > 0) return ['collectors', 'activity', 'incidents', 'notifications']
  return events > 0 ? ['collectors', 'activity'] : ['collectors']
}
