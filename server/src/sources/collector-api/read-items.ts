import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { DataSource } from '../../../../src/contract/rules/data-sources.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import { inTheFuture } from '../../parsing/events/future.ts'
import { Perimeter } from '../../parsing/events/perimeter.ts'
import { isObject } from '../../parsing/files/is-object.ts'
import { createTimeReader } from '../../parsing/time/time.ts'
import { inSlices } from '../../platform/process/slices.ts'
import { checkTimes } from '../../traffic/diagnostics/future-times.ts'
import { ADDRESS, Fields, MAC, TEXT, timeKind } from './fields.ts'
import type { ItemReader } from './items.ts'

export interface Intake {
  source: DataSource
  read: ItemReader
}

interface Refused {
  index: number
  reason: Message
}

export async function readItems(
  items: unknown[],
  { source, read }: Intake,
  timeZone: string,
  now: number,
): Promise<{ events: NetworkEvent[]; refused: Refused[] }> {
  const time = timeKind(createTimeReader({ timeZone, now }))
  const perimeter = new Perimeter()
  const readable: { index: number; event: NetworkEvent }[] = []
  const refused: Refused[] = []

  function readItem(item: unknown): void {
    const index = readable.length + refused.length
    if (!isObject(item)) {
      refused.push({ index, reason: msg('A record must be a JSON object') })
      return
    }
    const fields = new Fields(item)
    const event: NetworkEvent = {
      time: fields.required('timestamp', time),
      source,
      client: fields.required('client_ip', ADDRESS),
      clientName: fields.optional('client_name', TEXT),
      clientMac: fields.ifReadable('client_mac', MAC),
      destination: '',
    }
    read(fields, event, perimeter)
    if (fields.problem) refused.push({ index, reason: fields.problem })
    else readable.push({ index, event })
  }

  for await (const slice of inSlices(items)) slice.forEach(readItem)
  perimeter.settle()

  const events: NetworkEvent[] = []
  const times = checkTimes(
    readable.map(({ event }) => event),
    now,
  )
  for (const { index, event } of readable) {
    if (times.believed(event.time) !== undefined) events.push(event)
    else refused.push({ index, reason: inTheFuture(event.time) })
  }
  return { events, refused: refused.sort((one, other) => one.index - other.index) }
}
