import type { ContactType } from '../../../../../src/core/rules/threats.ts'
import type { Entries } from '../../list-format.ts'
import { destinationsIn } from './stix-pattern.ts'
import {
  entryOf,
  objectsIn,
  textOf,
  threatIn,
  timeOf,
  type Fields,
  type JsonFormat,
} from './values.ts'

function modifiedAt(object: Fields): number {
  return timeOf(object.modified)?.getTime() ?? 0
}

function latestVersions(objects: Fields[]): Map<unknown, Fields> {
  const latest = new Map<unknown, Fields>()
  for (const object of objects) {
    const known = latest.get(object.id)
    if (!known || modifiedAt(object) >= modifiedAt(known)) latest.set(object.id ?? object, object)
  }
  return latest
}

/** By indicator id, the threat type of what it is said to indicate. */
function indicatedThreats(objects: Map<unknown, Fields>): Map<unknown, ContactType> {
  const threats = new Map<unknown, ContactType>()
  for (const link of objects.values()) {
    const target = link.relationship_type === 'indicates' && objects.get(link.target_ref)
    const threat = target && threatIn(target.infrastructure_types, target.type, target.name)
    if (threat) threats.set(link.source_ref, threat)
  }
  return threats
}

function entriesOf(object: Fields, otherwise: ContactType): Entries {
  const { type, revoked, pattern_type = 'stix', indicator_types, labels, name } = object
  if (type !== 'indicator' || revoked === true || pattern_type !== 'stix') return []
  if ([indicator_types, labels].flat().includes('benign')) return []
  const phases = objectsIn(object.kill_chain_phases).map((phase) => phase.phase_name)
  // A name is often the value itself, whose words say nothing.
  const title = textOf(name)
    .split(' ')
    .filter((word) => !word.includes('.'))
  const threat = threatIn(indicator_types, labels, phases, title) ?? otherwise
  return destinationsIn(textOf(object.pattern)).map((found) =>
    typeof found === 'string' ? entryOf(found, threat, timeOf(object.valid_until)) : found,
  )
}

/** A bundle, a TAXII envelope, or bare objects. */
export const stix: JsonFormat = {
  read(values, defaultThreat) {
    const objects = values.flatMap((value) => objectsIn(value.objects ?? value))
    if (!objects.some(({ id, type }) => textOf(id).startsWith(`${textOf(type)}--`)))
      return undefined
    const latest = latestVersions(objects)
    const threats = indicatedThreats(latest)
    const records = [...latest.values()].map((object) =>
      entriesOf(object, threats.get(object.id) ?? defaultThreat),
    )
    return { id: 'stix', records }
  },
}
