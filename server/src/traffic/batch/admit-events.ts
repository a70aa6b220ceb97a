import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { inTheFuture } from '../../parsing/events/future.ts'
import { countReasonById, type ReasonCount } from '../../parsing/files/reason-counts.ts'
import { KEPT_LINES, type RejectedLine } from '../diagnostics/diagnostics.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import { checkTimes } from '../diagnostics/future-times.ts'
import { inBulkSlices } from '../../platform/process/slices.ts'
import { createStorableCheck } from '../../parsing/events/storable.ts'

const UNSTORABLE = msg('The record has a time, an address or a character that cannot be stored.')

interface Admitted {
  events: NetworkEvent[]
  /** The last few, oldest first. */
  rejections: RejectedLine[]
  rejectedBy: ReasonCount[]
  minutesAhead: number
}

/** Sets aside the events that cannot be recorded, each with its reason. */
export async function admitEvents(
  sent: readonly NetworkEvent[],
  now: number,
  receivedAt?: number,
): Promise<Admitted> {
  const times = checkTimes(sent, now, receivedAt)
  const isStorable = createStorableCheck()
  const { minutesAhead } = times
  const admitted: Admitted = { events: [], rejections: [], rejectedBy: [], minutesAhead }

  function reject({ client, destination }: NetworkEvent, reason: Message): void {
    countReasonById(admitted.rejectedBy, reason)
    const kept = admitted.rejections.push({ text: `${client} ${destination}`, reason })
    if (kept > KEPT_LINES) admitted.rejections.shift()
  }

  for await (const slice of inBulkSlices(sent)) {
    for (const event of slice) {
      const time = times.believed(event.time)
      if (!isStorable(event)) reject(event, UNSTORABLE)
      else if (time === undefined) reject(event, inTheFuture(event.time))
      else admitted.events.push(time === event.time ? event : { ...event, time })
    }
  }
  return admitted
}
