import { isIP } from 'node:net'
import type { NetworkEvent } from './event.ts'

const MAX_DESTINATION_LENGTH = 512
const END_OF_TIME = Date.UTC(10_000, 0)
/** PostgreSQL's text and JSON hold neither NUL nor half a surrogate pair. */
const UNSTORABLE = /[\0\p{Surrogate}]/u

function storableText(text: string | undefined): boolean {
  return text === undefined || !UNSTORABLE.test(text)
}

/** One event that the database refuses would otherwise fail its whole batch, on every retry. */
export function storableEvents(events: readonly NetworkEvent[]): NetworkEvent[] {
  const clients = new Set<string>()

  function storableClient(client: string): boolean {
    if (clients.has(client)) return true
    if (!isIP(client) || client.includes('%')) return false
    clients.add(client)
    return true
  }

  return events.filter(
    (event) =>
      event.time >= 0 &&
      event.time < END_OF_TIME &&
      storableClient(event.client) &&
      event.destination.length <= MAX_DESTINATION_LENGTH &&
      storableText(event.destination) &&
      storableText(event.clientName) &&
      storableText(event.queryType) &&
      storableText(event.responseCode) &&
      storableText(event.destinationAddress) &&
      storableText(event.url) &&
      storableText(event.method) &&
      storableText(event.protocol) &&
      storableText(event.user) &&
      (event.answers?.every(storableText) ?? true),
  )
}
