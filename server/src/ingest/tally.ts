import type { NetworkEvent } from './event.ts'
import { quarterOf } from './quarters.ts'
import type { AnswerCounts } from './tables.ts'

/** Kept so that a later list can match them. The first ones seen are kept. */
export const URLS_A_SIGHTING = 32
const MAX_URL_LENGTH = 2048

export interface Sighting {
  destination: string
  firstTime: number
  events: number
  answers?: AnswerCounts
  urls?: Map<string, number>
}

/** What one client did in one quarter hour. */
export interface ClientQuarter {
  quarter: number
  client: string
  clientName?: string
  events: number
  sightings: Map<string, Sighting>
}

export interface Tally {
  clients: ClientQuarter[]
  /** Contacts from outside, by quarter. They are traffic, but their clients are no endpoints. */
  inbound: Map<number, number>
  firstTime: number
  lastTime: number
}

/** Folds a batch into the rows that are stored, each key once. */
export function tally(events: readonly NetworkEvent[]): Tally {
  const byQuarter = new Map<number, Map<string, ClientQuarter>>()
  const total: Tally = { clients: [], inbound: new Map(), firstTime: Infinity, lastTime: -Infinity }

  for (const event of events) {
    const { time, client } = event
    const quarter = quarterOf(time)
    total.firstTime = Math.min(total.firstTime, time)
    total.lastTime = Math.max(total.lastTime, time)
    if (event.inbound) {
      total.inbound.set(quarter, (total.inbound.get(quarter) ?? 0) + 1)
      continue
    }
    let byClient = byQuarter.get(quarter)
    if (!byClient) byQuarter.set(quarter, (byClient = new Map<string, ClientQuarter>()))
    let entry = byClient.get(client)
    if (!entry) {
      entry = { quarter, client, events: 0, sightings: new Map() }
      byClient.set(client, entry)
      total.clients.push(entry)
    }
    entry.events += 1
    entry.clientName ??= event.clientName
    addSighting(entry.sightings, event)
  }
  return total
}

function addSighting(sightings: Map<string, Sighting>, event: NetworkEvent): void {
  const { destination, destinationAddress, time } = event
  // The address that a name was reached at is kept as its answer, so a later list can match it.
  const answers = event.answers ?? (destinationAddress ? [destinationAddress] : undefined)
  let sighting = sightings.get(destination)
  if (!sighting) {
    sighting = { destination, firstTime: time, events: 0 }
    sightings.set(destination, sighting)
  }
  sighting.events += 1
  sighting.firstTime = Math.min(sighting.firstTime, time)
  if (event.url) addUrl((sighting.urls ??= new Map<string, number>()), event.url)
  if (answers?.length) {
    // Without a prototype, because an answer may be called "constructor".
    sighting.answers ??= Object.create(null) as AnswerCounts
    const key = [...answers].sort().join(' ')
    sighting.answers[key] = (sighting.answers[key] ?? 0) + 1
  }
}

function addUrl(urls: Map<string, number>, url: string): void {
  const hasRoom = urls.size < URLS_A_SIGHTING && url.length <= MAX_URL_LENGTH
  if (hasRoom || urls.has(url)) urls.set(url, (urls.get(url) ?? 0) + 1)
}
