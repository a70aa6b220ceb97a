import { msg } from '../../../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../../../src/core/rules/threats.ts'
import type { Entries } from '../../list-format.ts'
import { entryOf, objectsIn, textOf, threatIn, type Fields, type JsonFormat } from './values.ts'

/** A publisher whose CSV and JSON exports have much the same fields. */
export interface Tracker {
  id: string
  /** One of these fields tells it from the others. */
  marks: string[]
  values: string[]
  threat: ContactType
  /** In the comments that head its plain list. */
  banner: RegExp
}

export const TRACKERS: Tracker[] = [
  { id: 'urlhaus', marks: ['url_status'], values: ['url'], threat: 'Malware', banner: /URLhaus/ },
  {
    id: 'threatfox',
    marks: ['ioc_value', 'malware_printable'],
    values: ['ioc_value', 'ioc'],
    threat: 'Malware',
    banner: /ThreatFox/,
  },
  {
    id: 'feodo',
    marks: ['c2_status', 'last_online'],
    values: ['dst_ip', 'ip_address'],
    threat: 'C2C',
    banner: /Feodo Tracker/,
  },
  {
    id: 'spamhaus-drop',
    marks: ['sblid'],
    values: ['cidr'],
    threat: 'Spam',
    banner: /Spamhaus E?DROP/,
  },
]

export function trackerWith(fields: string[]): Tracker | undefined {
  const has = (field: string): boolean => fields.includes(field)
  return TRACKERS.find(({ marks, values }) => marks.some(has) && values.some(has))
}

export function trackerEntries(tracker: Tracker, record: Fields): Entries {
  if (record.type === 'metadata' || textOf(record.ioc_type).endsWith('_hash')) return []
  const value = tracker.values.map((field) => textOf(record[field])).find(Boolean)
  if (!value) return [msg('The row has no indicator.')]
  return [entryOf(value, threatIn(record.threat_type, record.threat) ?? tracker.threat)]
}

/** abuse.ch keeps records in lists, under their ids or under `urls` or `data`. */
function recordsIn(value: Fields): Fields[] {
  if (trackerWith(Object.keys(value))) return [value]
  const nested = Object.values(value).flatMap(objectsIn)
  return nested.length > 0 ? nested : [value]
}

export const trackers: JsonFormat = {
  read(values) {
    const records = values.flatMap(recordsIn)
    const tracker = records
      .slice(0, 10)
      .map((record) => trackerWith(Object.keys(record)))
      .find(Boolean)
    return (
      tracker && {
        id: tracker.id,
        records: records.map((record) => trackerEntries(tracker, record)),
      }
    )
  },
}
