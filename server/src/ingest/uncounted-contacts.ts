import type { Selectable } from 'kysely'
import type { Tables } from '../database/tables.ts'
import type { CompanyMatcher } from '../intel/indicator.ts'
import type { ThreatContact } from './store-contacts.ts'

export interface StoredSighting extends Omit<Selectable<Tables['sightings']>, 'company_id'> {
  client_name: string | null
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

function matchingContacts(sighting: StoredSighting, matcher: CompanyMatcher): ThreatContact[] {
  const { destination } = sighting
  const decidedByUrl = Object.entries(sighting.urls ?? {})
    .map(([url, events]) => ({ url, events }))
    .filter(
      ({ url }) =>
        matcher.isAllowed({ destination, url }) ||
        matcher.match({ destination, url })?.kind === 'url',
    )
  const answered = Object.entries(sighting.answers ?? {}).map(([set, events]) => ({
    answers: set.split(' '),
    events,
  }))
  const unanswered = { events: sighting.events - sumOf(answered) }
  // URLs and answers are two counts of the same events.
  let left = sighting.events

  return [...decidedByUrl, ...answered, unanswered].flatMap(({ events: seen, ...observed }) => {
    const event = {
      time: sighting.first_at.getTime(),
      client: sighting.client,
      clientName: sighting.client_name ?? undefined,
      destination,
      ...observed,
    }
    const events = Math.min(seen, left)
    left -= events
    const match = matcher.match(event)
    if (!match) return []
    return [{ collectorId: sighting.collector_id, event, match, events, foundAfterwards: true }]
  })
}

function sumOf(parts: readonly { events: number }[]): number {
  return parts.reduce((sum, part) => sum + part.events, 0)
}
