import type { CompanyMatcher } from '../intel/indicator.ts'
import type { ThreatContact } from './store-contacts.ts'

/** All that one collector saw of a client and a destination in one quarter hour. */
export interface StoredSighting {
  destination: string
  quarter: number
  client: string
  collector_id: string
  client_name: string | null
  /** Earliest first. */
  observed: { time: number; answers: string[]; url: string | null; events: number }[]
  /** The contacts that its events have already given. */
  counted: { adversary: string; events: number }[]
}

/** The contacts that a sighting would give today, less those it has given. An event counts once. */
export function uncountedContacts(
  sighting: StoredSighting,
  matcher: CompanyMatcher,
): ThreatContact[] {
  const matching = matchingContacts(sighting, matcher)
  const counted = new Map(sighting.counted.map(({ adversary, events }) => [adversary, events]))
  let missing = sumOf(matching) - sumOf(sighting.counted)

  return matching.flatMap((contact) => {
    const adversary = contact.match.indicator
    const known = Math.min(contact.events, counted.get(adversary) ?? 0)
    counted.set(adversary, (counted.get(adversary) ?? 0) - known)
    const events = Math.min(missing, contact.events - known)
    if (events <= 0) return []
    missing -= events
    return [{ ...contact, events }]
  })
}

/** One contact for each indicator, as of the first event that it matches. */
function matchingContacts(sighting: StoredSighting, matcher: CompanyMatcher): ThreatContact[] {
  const { destination, client, collector_id: collectorId } = sighting
  const byIndicator = new Map<string, ThreatContact>()
  for (const { time, answers, url, events } of sighting.observed) {
    const event = {
      time,
      client,
      clientName: sighting.client_name ?? undefined,
      destination,
      answers: answers.length > 0 ? answers : undefined,
      url: url ?? undefined,
    }
    const match = matcher.match(event)
    if (!match) continue
    const known = byIndicator.get(match.indicator)
    if (known) known.events += events
    else
      byIndicator.set(match.indicator, { collectorId, event, match, events, foundAfterwards: true })
  }
  return [...byIndicator.values()]
}

function sumOf(parts: readonly { events: number }[]): number {
  return parts.reduce((sum, part) => sum + part.events, 0)
}
