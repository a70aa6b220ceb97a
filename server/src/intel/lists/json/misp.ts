import type { ContactType } from '../../../../../src/core/rules/threats.ts'
import type { Entries } from '../../list-format.ts'
import { entryOf, objectsIn, textOf, threatIn, type Fields, type JsonFormat } from './values.ts'

// In a pair, the first half is the destination.
const NETWORK_TYPE = /^(?:url|domain|hostname|ip-dst|ip-src)(?:\|(?:ip|port))?$/

function isSet(flag: unknown): boolean {
  return flag === true || flag === 1 || flag === '1'
}

function tagsOf(tagged: Fields): unknown[] {
  return objectsIn(tagged.Tag).map((tag) => tag.name)
}

function entriesOf(attribute: Fields, otherwise: ContactType): Entries {
  const type = textOf(attribute.type)
  if (!NETWORK_TYPE.test(type) || !isSet(attribute.to_ids) || isSet(attribute.deleted)) return []
  const value = textOf(attribute.value)
  const threat = threatIn(tagsOf(attribute), attribute.comment) ?? otherwise
  return [entryOf(type.includes('|') ? value.replace(/\|.*/s, '') : value, threat)]
}

function recordsOf(event: Fields, defaultThreat: ContactType): Entries[] {
  const threat = threatIn(tagsOf(event), event.info) ?? defaultThreat
  return [event, ...objectsIn(event.Object).filter((object) => !isSet(object.deleted))]
    .flatMap((holder) => objectsIn(holder.Attribute))
    .map((attribute) => entriesOf(attribute, threat))
}

/** An event, a list of events, or the reply to a search for events or attributes. */
export const misp: JsonFormat = {
  read(values, defaultThreat) {
    const events = values
      .flatMap((value) => objectsIn(value.response ?? value))
      .flatMap((value) => objectsIn(value.Event ?? value))
      .filter((event) => 'Attribute' in event || 'Object' in event)
    if (events.length === 0) return undefined
    return { id: 'misp', records: events.flatMap((event) => recordsOf(event, defaultThreat)) }
  },
}
