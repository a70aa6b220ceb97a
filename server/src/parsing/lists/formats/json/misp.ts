import type { ContactType } from '../../../../../../src/contract/rules/threats.ts'
import { canonicalAddress } from '../../../events/canonical.ts'
import { isObject } from '../../../files/is-object.ts'
import { refang } from '../../../indicators/parse-indicator.ts'
import { withDetails } from '../../details.ts'
import { asException, type Entries } from '../../list-format.ts'
import { SKIPPED } from '../../skipped.ts'
import {
  entryOf,
  objectsIn,
  textOf,
  threatIn,
  wordsIn,
  type Fields,
  type JsonFormat,
  type Records,
} from './values.ts'

export const NETWORK_TYPES = [
  'url',
  'domain',
  'domain|ip',
  'hostname',
  'hostname|port',
  'ip-dst',
  'ip-dst|port',
  'ip-src',
  'ip-src|port',
]
const FAMILY_TAG =
  /^misp-galaxy:(?:malpedia|ransomware|rat|botnet|banker|stealer|backdoor|tool|mitre-malware)="(.+)"$/
const CONFIDENCE_TAG =
  /^(?:misp:confidence-level|estimative-language:confidence-in-analytic-judgment)="(.+)"$/
// The numerical values of MISP's own taxonomy.
const CONFIDENCES = new Map([
  ['completely-confident', 100],
  ['usually-confident', 75],
  ['fairly-confident', 50],
  ['moderate', 50],
  ['rarely-confident', 25],
  ['unconfident', 0],
])

function isSet(flag: unknown): boolean {
  return flag === true || flag === 1 || flag === '1'
}

/** Only an address is limited to a port. */
export function withPort(host: string, port = ''): string {
  const address = /^\d{1,5}$/.test(port) ? canonicalAddress(refang(host)) : undefined
  if (!address) return host
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`
}

/** In a pair, the first half is the destination. A source's port says nothing of contacts with it. */
export function mispValue(type: string, value: string): string {
  if (!/\|(?:ip|port)$/.test(type)) return value
  const [host = '', port] = value.split('|', 2)
  return type === 'ip-dst|port' ? withPort(host, port) : host
}

/** What tags say of their attribute or event. */
interface Tagged {
  threat?: ContactType
  family?: string
  confidence?: string | number
}

function readTags(holder: Fields): Tagged {
  const tags = wordsIn(holder.Tag, 'name')
  const valueOf = (pattern: RegExp): string | undefined =>
    tags.map((tag) => pattern.exec(tag)?.[1]).find(Boolean)
  const confidence = valueOf(CONFIDENCE_TAG)
  // A galaxy's value is the name of an actor, a technique or a sector, whose words mislead.
  const kinds = tags.map((tag) => tag.replace(/^(misp-galaxy:[^=]*)=.*/s, '$1'))
  return {
    threat: threatIn(kinds),
    family: valueOf(FAMILY_TAG),
    confidence: CONFIDENCES.get(confidence ?? '') ?? confidence,
  }
}

function entriesOf(attribute: Fields, event: Tagged, otherwise: ContactType): Entries {
  const type = textOf(attribute.type)
  if (isSet(attribute.deleted)) return [SKIPPED.withdrawn]
  if (!NETWORK_TYPES.includes(type)) return [SKIPPED.notNetwork]
  const own = readTags(attribute)
  const threat =
    own.threat ?? event.threat ?? threatIn(attribute.category, attribute.comment) ?? otherwise
  const entry = entryOf(mispValue(type, textOf(attribute.value)), threat)
  if (!isSet(attribute.to_ids)) return [asException(entry, 'context')]
  return [
    withDetails(entry, {
      confidence: own.confidence ?? event.confidence,
      malwareFamily: own.family ?? event.family,
      firstSeen: attribute.first_seen,
      lastSeen: attribute.last_seen,
    }),
  ]
}

function* recordsOf(events: Fields[], defaultThreat: ContactType): Records {
  for (const event of events) {
    const tagged = readTags(event)
    for (const holder of [event, ...objectsIn(event.Object)]) {
      yield undefined
      for (const attribute of objectsIn(holder.Attribute)) {
        yield isSet(holder.deleted)
          ? [SKIPPED.withdrawn]
          : entriesOf(attribute, tagged, defaultThreat)
      }
    }
  }
}

/** An event, a list of events, or the reply to a search for events or attributes. */
export const misp: JsonFormat = {
  read(values, defaultThreat) {
    const events: Fields[] = []
    for (const value of values) {
      for (const found of objectsIn(value.response ?? value)) {
        const event = isObject(found.Event) ? found.Event : found
        if ('Attribute' in event || 'Object' in event) events.push(event)
      }
    }
    const isEmptyReply = ({ response }: Fields): boolean =>
      Array.isArray(response) && response.length === 0
    if (events.length === 0 && !values.every(isEmptyReply)) return undefined
    return { id: 'misp', records: recordsOf(events, defaultThreat) }
  },
}
