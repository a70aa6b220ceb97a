import { extendKey, NO_KEY, PairIndex } from './pair-index.ts'

const BACKSLASH = 0x5c
const COMMA = 0x2c
const EQUALS = 0x3d
const QUOTE = 0x22
const SPACE = 0x20
const NO_VALUE = new Set(['N/A', 'NA', 'None'])

/** A record's values by key. Keys are asked for in lower case, however the record writes them. */
export interface Pairs {
  get(key: string): string | undefined
}

let scratch = Buffer.alloc(0)
let units = new Uint16Array(0)

/** The text's code units, until the next call. Reading them is far faster than `charCodeAt`. */
function unitsOf(text: string): Uint16Array {
  if (units.length < text.length) {
    units = new Uint16Array(text.length * 2)
    scratch = Buffer.from(units.buffer)
  }
  scratch.write(text, 'utf16le')
  return units
}

interface Punctuation {
  /** What stands between a key and its value. */
  sign?: string
  /** Whether a comma ends a value that has no quotes, as a space does. */
  commas?: boolean
}

/** Reads `key=value` pairs whose values are quoted if they hold a space. One cut short is left out. */
export function quotedPairs(
  text: string,
  { sign = '=', commas = true }: Punctuation = {},
): PairIndex {
  const pairs = new PairIndex(text)
  const codes = unitsOf(text)
  const { length } = text
  const signCode = sign.charCodeAt(0)
  const stop = commas ? COMMA : SPACE
  let hash = NO_KEY
  for (let at = 0; at < length; at++) {
    if (codes[at] !== signCode) {
      hash = extendKey(hash, codes[at] ?? 0)
      continue
    }
    const isQuoted = ++at < length && codes[at] === QUOTE
    const start = isQuoted ? ++at : at
    if (isQuoted) {
      while (at < length && codes[at] !== QUOTE) at += codes[at] === BACKSLASH ? 2 : 1
      if (at >= length) break
    } else while (at < length && (codes[at] ?? 0) > SPACE && codes[at] !== stop) at++
    pairs.add(hash, start, at)
    hash = NO_KEY
  }
  return pairs
}

/**
 * Reads `key=value` pairs whose values run, spaces and all, up to the next key. A key follows the
 * delimiter, or any white space in a text that has no such delimiter.
 */
export function delimitedPairs(text: string, delimiter?: string): Pairs {
  const pairs = new PairIndex(text)
  const separator = delimiter && text.includes(delimiter) ? delimiter.charCodeAt(0) : undefined
  const codes = unitsOf(text)
  let key = NO_KEY
  let sign = -1

  function addUpTo(limit: number): void {
    let start = sign + 1
    let end = limit
    while (start < end && text.charCodeAt(start) <= SPACE) start++
    while (end > start && text.charCodeAt(end - 1) <= SPACE) end--
    if (end > start && text.charCodeAt(end - 1) === separator) end--
    const isQuoted = text.charCodeAt(start) === QUOTE && text.charCodeAt(end - 1) === QUOTE
    pairs.add(key, isQuoted ? start + 1 : start, isQuoted ? end - 1 : end)
  }

  for (let at = 0, start = 0, hash = NO_KEY; at < text.length; at++) {
    if (codes[at] === EQUALS && at > start) {
      const before = codes[start - 1] ?? SPACE
      if (sign < 0 || (separator === undefined ? before <= SPACE : before === separator)) {
        if (sign >= 0) addUpTo(start)
        key = hash
        sign = at
      }
    }
    hash = extendKey(hash, codes[at] ?? 0)
    if (hash === NO_KEY) start = at + 1
  }
  if (sign >= 0) addUpTo(text.length)
  return pairs
}

/** Names the cells of a row that has no header. */
export function columnPairs(columns: readonly string[], cells: string[]): Pairs {
  return { get: (key) => cells[columns.indexOf(key)] }
}

/** Adds what a record says outside its pairs, in a header or by position. */
export function withValues(pairs: Pairs, values: Record<string, string | undefined>): Pairs {
  return { get: (key) => values[key] ?? pairs.get(key) }
}

/** The first of the keys that has a value, and not a word for having none. */
export function firstOf(pairs: Pairs, keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const value = pairs.get(key)
    if (value && (value[0] !== 'N' || !NO_VALUE.has(value)) && value !== '-') return value
  }
  return undefined
}
