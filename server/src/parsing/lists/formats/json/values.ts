import type { ContactType } from '../../../../../../src/contract/rules/threats.ts'
import { isObject } from '../../../files/is-object.ts'
import type { Entries } from '../../list-format.ts'
import { parseIndicator } from '../../../indicators/parse-indicator.ts'
import { threatNamedBy } from '../../threat-words.ts'

export type Fields = Record<string, unknown>

const MAX_WORDS = 100
const MAX_WORDING_LENGTH = 2000

/** Each record's entries. Undefined is a step of other work, after which the reader may pause. */
export type Records = Iterable<Entries | undefined>

/** A format that is read as a whole. Gives the records, if the values are in this format. */
export interface JsonFormat {
  read(values: Fields[], defaultThreat: ContactType): { id: string; records: Records } | undefined
}

/** The objects of a list, or the one object. */
export function objectsIn(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.filter(isObject)
  return isObject(value) ? [value] : []
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

/** The start of a text, of the first texts of a list, or of that field of its first objects. */
export function wordsIn(value: unknown, field?: string): string[] {
  const items: unknown[] = Array.isArray(value) ? value.slice(0, MAX_WORDS) : [value]
  return items.map((item) =>
    textOf(field && isObject(item) ? item[field] : item).slice(0, MAX_WORDING_LENGTH),
  )
}

/** The threat type named by the first of these texts, or lists of texts, that names one. */
export function threatIn(...wordings: unknown[]): ContactType | undefined {
  return wordings.map((words) => threatNamedBy(wordsIn(words).join(' '))).find(Boolean)
}

/** An ISO 8601 date or time, in UTC unless it says otherwise. */
export function timeOf(value: unknown): Date | undefined {
  const text = textOf(value)
    .slice(0, 64)
    .replace(/ ?UTC$/, '')
    .replace(' ', 'T')
  if (!/^[12-9]\d{3}-\d\d-\d\d/.test(text)) return undefined
  const time = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text)
  return time.getUTCFullYear() <= 9999 ? time : undefined
}

export function entryOf(
  value: string,
  threat: ContactType,
  expires?: Date,
  starts?: Date,
): Entries[number] {
  const entry = parseIndicator(value, threat)
  if (!('kind' in entry) || !(expires ?? starts)) return entry
  return { ...entry, expires: expires?.getTime(), starts: starts?.getTime() }
}
