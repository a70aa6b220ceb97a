import { DAY, HOUR } from '../../../../../src/contract/rules/wall-clock.ts'
import { inBulkSlices } from '../../../platform/process/slices.ts'
import type { CountedEvent } from '../../events/schema.ts'

/** A row of `observations`, with its times in milliseconds. */
export interface Observation {
  address: string
  name: string
  mac: string
  user: string
  first: number
  last: number
  hours: number
}

/** Names decide who held an address, so they are kept more finely. */
export function periodOf({ name, first }: Observation): number {
  const length = name ? HOUR : DAY
  return Math.floor(first / length) * length
}

export const keyOf = (one: Observation): string =>
  `${one.address}\0${periodOf(one)}\0${one.name}\0${one.mac}\0${one.user}`

export function merge(one: Observation, other: Observation | undefined): Observation {
  if (!other) return one
  const [first, last] = [Math.min(one.first, other.first), Math.max(one.last, other.last)]
  return { ...one, first, last, hours: one.hours | other.hours }
}

/** What events say of their clients, by `keyOf`. */
export async function observe(events: readonly CountedEvent[]): Promise<Map<string, Observation>> {
  const all = new Map<string, Observation>()
  // Most events say what their client's last one said, and then need no key.
  const latest = new Map<string, Observation>()
  for await (const slice of inBulkSlices(events)) {
    for (const event of slice) {
      if (event.inbound) continue
      const { client: address, clientName: name = '', clientMac: mac = '', user = '' } = event
      const first = Math.floor(event.time)
      const length = name ? HOUR : DAY
      let one = latest.get(address)
      if (
        one?.name !== name ||
        one.mac !== mac ||
        one.user !== user ||
        Math.floor(one.first / length) !== Math.floor(first / length)
      ) {
        const fresh = { address, name, mac, user, first, last: first, hours: 0 }
        const key = keyOf(fresh)
        one = all.get(key) ?? fresh
        all.set(key, one)
        latest.set(address, one)
      }
      one.first = Math.min(one.first, first)
      one.last = Math.max(one.last, event.lastTime ?? first)
      one.hours |= 1 << Math.floor((first % DAY) / HOUR)
    }
  }
  return all
}
