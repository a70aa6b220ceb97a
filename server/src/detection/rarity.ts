import { DAY } from '../../../src/core/rules/wall-clock.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import { quarterOf } from '../ingest/quarters.ts'

/** The first quarter hour that counts towards how common an event's destination is. */
export function firstQuarterBefore(event: NetworkEvent): number {
  return quarterOf(event.time - 7 * DAY)
}

/** In memory, what the table of sightings tells the server. */
export class Visits {
  /** The time of the first contact, by destination, client and quarter hour. */
  private readonly firstTimes = new Map<string, Map<string, Map<number, number>>>()

  add({ destination, client, time, inbound }: NetworkEvent): void {
    if (inbound) return
    let clients = this.firstTimes.get(destination)
    if (!clients) {
      clients = new Map()
      this.firstTimes.set(destination, clients)
    }
    let quarters = clients.get(client)
    if (!quarters) clients.set(client, (quarters = new Map<number, number>()))
    const quarter = quarterOf(time)
    quarters.set(quarter, Math.min(time, quarters.get(quarter) ?? time))
  }

  /** How many other machines contacted the destination in the week before the event. */
  othersBefore(event: NetworkEvent): number {
    const since = firstQuarterBefore(event)
    let others = 0
    for (const [client, quarters] of this.firstTimes.get(event.destination) ?? []) {
      if (client === event.client) continue
      for (const [quarter, time] of quarters) {
        if (quarter < since || time >= event.time) continue
        others += 1
        break
      }
    }
    return others
  }
}
