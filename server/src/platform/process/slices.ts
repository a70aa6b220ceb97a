import { setImmediate } from 'node:timers/promises'
import { giveWay } from './give-way.ts'

/** About a millisecond of work. */
const EVENTS_A_SLICE = 400

/** Pauses between slices, so that calls, DNS queries and the database's replies can run. */
export async function* inSlices<Item>(
  items: readonly Item[],
  size = EVENTS_A_SLICE,
  pause: () => Promise<void> = setImmediate,
): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await pause()
    yield items.slice(start, start + size)
  }
}

/** The same for a batch's events, which can wait for people's calls. */
export function inBulkSlices<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  return inSlices(items, EVENTS_A_SLICE, giveWay)
}
