import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { isObject } from '../files/is-object.ts'
import { numberOf } from '../files/number.ts'
import { splitAt } from '../files/split.ts'
import { millisecondsOf, type TimeReader } from '../time/time.ts'

const MAX_DEPTH = 4
const UNSET = new Set(['', '-', '(empty)', '(EMPTY)', 'null', 'NULL', 'N/A', 'n/a'])
const EPOCH = /^(\d{10})(?:[.,](\d+)|((?:\d{3}){1,3}))?$/
// A spreadsheet's days since 1900, with the time of day as their fraction.
const SERIAL = /^[4-6]\d{4}[.,]\d+$/
const SERIAL_OF_1970 = 25_569

/** A row or JSON object by lower-case field name. Nested names are joined with dots. */
export type LogRecord = Map<string, unknown>

/** A record that is only asked for fields by name. */
export type Fields = Pick<LogRecord, 'get' | 'has'>

export const MALFORMED_JSON: Message = msg('The JSON on this line is cut short or malformed.')

export function flatten(value: unknown): LogRecord {
  const record: LogRecord = new Map()

  function add(object: Record<string, unknown>, prefix: string, depth: number): void {
    for (const key in object) {
      const member = object[key]
      const name = prefix + key.toLowerCase()
      if (!isObject(member)) record.set(name, member)
      else if (depth < MAX_DEPTH) add(member, `${name}.`, depth + 1)
    }
  }

  if (isObject(value)) add(value, '', 1)
  return record
}

// Several formats ask about the same line in turn.
let last: { text: string; record?: LogRecord } = { text: '' }

/** The object on a line, which may end in the comma of an array around it. */
export function jsonRecord(text: string): LogRecord | undefined {
  if (!text.startsWith('{')) return undefined
  if (text === last.text) return last.record
  try {
    last = { text, record: flatten(JSON.parse(text.endsWith(',') ? text.slice(0, -1) : text)) }
  } catch {
    last = { text }
  }
  return last.record
}

export function textOf(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value)
  if (typeof value !== 'string') return undefined
  const text = value.trim()
  // Most cells open with a digit, and need not be hashed.
  const first = text === '' ? 0 : text.charCodeAt(0)
  return (first < 0x30 || first > 0x39) && UNSET.has(text) ? undefined : text
}

/** An array's texts, or a text's parts. */
export function listOf(value: unknown, separator: string | RegExp): string[] {
  if (Array.isArray(value)) return value.flatMap((member) => textOf(member) ?? [])
  const text = textOf(value)
  return text === undefined ? [] : splitAt(text, separator)
}

/** A field that is one timestamp: written out, or in seconds to nanoseconds since the epoch. */
export function timeOf(text: string | undefined, readTime: TimeReader): number | undefined {
  if (!text) return undefined
  const epoch = EPOCH.exec(text)
  if (epoch) {
    return numberOf(epoch[1]) * 1000 + millisecondsOf(epoch[2] ?? epoch[3])
  }
  if (SERIAL.test(text)) {
    const seconds = Math.round((Number(text.replace(',', '.')) - SERIAL_OF_1970) * 86_400)
    return readTime(new Date(seconds * 1000).toISOString().slice(0, 19), 0)?.time
  }
  // What is left over could be a zone, which would change the meaning.
  const stamp = readTime(text, 0)
  return stamp?.length === text.length ? stamp.time : undefined
}
