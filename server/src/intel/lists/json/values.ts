import type { ContactType } from '../../../../../src/core/rules/threats.ts'
import type { Entries } from '../../list-format.ts'
import { parseIndicator } from '../../parse-indicator.ts'
import { threatNamedBy } from '../../threat-words.ts'

export type Fields = Record<string, unknown>

/** A format that is read as a whole. Gives each record's entries, if the values are in this format. */
export interface JsonFormat {
  read(values: Fields[], defaultThreat: ContactType): { id: string; records: Entries[] } | undefined
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The objects of a list, or the one object. */
export function objectsIn(value: unknown): Fields[] {
  return [value].flat().filter(isFields)
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

/** The threat type named by the first of these texts, or lists of texts, that names one. */
export function threatIn(...wordings: unknown[]): ContactType | undefined {
  return wordings.map((words) => threatNamedBy([words].flat().map(textOf).join(' '))).find(Boolean)
}

/** An ISO 8601 date or time, in UTC unless it says otherwise. */
export function timeOf(value: unknown): Date | undefined {
  const text = textOf(value)
    .replace(/ ?UTC$/, '')
    .replace(' ', 'T')
  if (!/^[12-9]\d{3}-\d\d-\d\d/.test(text)) return undefined
  const time = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text)
  return time.getUTCFullYear() <= 9999 ? time : undefined
}

export function entryOf(value: string, threat: ContactType, expires?: Date): Entries[number] {
  const entry = parseIndicator(value, threat)
  return expires && 'kind' in entry ? { ...entry, expires: expires.getTime() } : entry
}
