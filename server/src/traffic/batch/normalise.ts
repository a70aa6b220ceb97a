import { admitEvents } from './admit-events.ts'
import { admitLeases } from './admit-leases.ts'
import type { Batch, NormalisedBatch } from './batch.ts'

/** Corrects times that are in the wrong zone, and rejects the events that cannot be stored. */
export async function normalise(sent: Batch, now: Date): Promise<NormalisedBatch> {
  const admitted = sent.isAdmitted
    ? { events: sent.events, minutesAhead: 0, rejections: [], rejectedBy: [] }
    : await admitEvents(sent.events, now.getTime(), sent.receivedAt)
  const { events, minutesAhead } = admitted
  const ends = sent.ends && (await admitEvents(sent.ends, now.getTime(), sent.receivedAt)).events
  const dhcp = admitLeases(sent.leases ?? [], now.getTime(), sent.receivedAt)
  return {
    ...sent,
    events,
    ends,
    leases: dhcp.leases,
    minutesAhead,
    rejected: (sent.rejected ?? 0) + sent.events.length - events.length + dhcp.rejected,
    rejections: [...(sent.rejections ?? []), ...admitted.rejections],
    rejectedBy: [...(sent.rejectedBy ?? []), ...admitted.rejectedBy, ...dhcp.rejectedBy],
  }
}
