import { randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import {
  MAX_BATCH_BYTES,
  type ApplianceBatch,
} from '../../../../src/contract/api/appliance-link.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { Lease } from '../../parsing/events/lease.ts'
import { withoutCredentials } from './credentials.ts'
import type { PackedBatch } from './spool.ts'

const BATCH_EVENTS = 10_000
const BATCH_LEASES = 2_000
const BATCH_ENDS = 2_000
const compress = promisify(gzip)

export type BatchNotes = Omit<ApplianceBatch, 'id' | 'events' | 'leases' | 'ends'> & {
  leases?: Lease[]
  ends?: NetworkEvent[]
}

/** Gives at least one batch. The counts in `notes` go with the first alone. */
export async function packBatches(
  events: NetworkEvent[],
  notes: BatchNotes,
): Promise<PackedBatch[]> {
  // Leases go ahead of the events that they name.
  if (notes.leases && notes.leases.length > BATCH_LEASES) {
    const { leases, received_at } = notes
    return [
      ...(await packBatches([], { leases: leases.slice(0, BATCH_LEASES), received_at })),
      ...(await packBatches(events, { ...notes, leases: leases.slice(BATCH_LEASES) })),
    ]
  }
  if (notes.ends && notes.ends.length > BATCH_ENDS) {
    const { ends, received_at } = notes
    return [
      ...(await packBatches(events, { ...notes, ends: ends.slice(0, BATCH_ENDS) })),
      ...(await packBatches([], { ends: ends.slice(BATCH_ENDS), received_at })),
    ]
  }
  if (events.length <= BATCH_EVENTS) {
    const sendable = events.map((event) =>
      event.url ? { ...event, url: withoutCredentials(event.url) } : event,
    )
    // Their events have the URLs.
    const ends = notes.ends?.map((end) => ({ ...end, url: undefined }))
    const batch: ApplianceBatch = { id: randomUUID(), events: sendable, ...notes, ends }
    const json = Buffer.from(JSON.stringify(batch))
    if (json.length < MAX_BATCH_BYTES / 2 || events.length <= 1) {
      return [{ body: await compress(json), events: events.length }]
    }
  }
  const middle = Math.ceil(events.length / 2)
  const { format, received_at } = notes
  return [
    ...(await packBatches(events.slice(0, middle), notes)),
    ...(await packBatches(events.slice(middle), { format, received_at })),
  ]
}
