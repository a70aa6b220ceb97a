import { parse } from 'csv-parse/sync'
import { msg } from '../../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../../src/core/rules/threats.ts'
import { MAX_LINE_LENGTH } from '../../formats/lines.ts'
import { isComment, type Entries, type ListFormat, type ListParser } from '../list-format.ts'
import { isIndicator } from '../parse-indicator.ts'
import { threatNamedBy } from '../threat-words.ts'
import { entryOf, timeOf } from './json/values.ts'

const DELIMITERS = [',', ';', '\t', '|']
const MAX_TITLE_LINES = 100
const MAX_RECORD_LINES = 50
// Best first. A row's indicator is in the best column that it fills: beside a URL or a domain, a
// host or an address only says where that is hosted.
const VALUE_COLUMNS = [
  /^(?:indicator|ioc|observable|indicador)s?(?:value)?$/,
  /^(?:value|valor)$/,
  /^(?:url|uri)s?$/,
  /^(?:domain(?:name)?|fqdn|host(?:name)?|dominio)s?$/,
  /^(?:(?:dst|dest|destination)?ip(?:v[46])?(?:address)?|address|cidr|network|subnet)(?:e?s)?$/,
]
const THREAT_COLUMNS = [
  /^(?:threat(?:type|category)?|amenaza)$/,
  /^(?:category|classification|categoria)$/,
  /^(?:type|tipo|tags?)$/,
]
const EXPIRY_COLUMNS = [/^(?:expir(?:es|y|ation)(?:at|date)?|validuntil|caducidad)$/]

interface Layout {
  header: string
  delimiter: string
  values: number[]
  threats: number[]
  expiries: number[]
}

/** Undefined while a quoted cell is still open. */
export function cellsOf(record: string, delimiter: string): string[] | undefined {
  if (!record.includes('"')) return record.split(delimiter).map((cell) => cell.trim())
  try {
    return parse(record, { delimiter, trim: true, relax_quotes: true })[0]
  } catch {
    return undefined
  }
}

function columnsNamed(patterns: RegExp[], names: string[]): number[] {
  return patterns.flatMap((pattern) =>
    names.flatMap((name, index) => (pattern.test(name) ? [index] : [])),
  )
}

function layoutsOf(header: string): Layout[] {
  return DELIMITERS.flatMap((delimiter) => {
    const cells = cellsOf(header.replace(/^#\s*/, ''), delimiter) ?? []
    const names = cells.map((cell) => cell.toLowerCase().replace(/[\s_-]/g, ''))
    const values = columnsNamed(VALUE_COLUMNS, names)
    if (values.length === 0 || (isComment(header) && cells.length === 1)) return []
    const threats = columnsNamed(THREAT_COLUMNS, names)
    return [{ header, delimiter, values, threats, expiries: columnsNamed(EXPIRY_COLUMNS, names) }]
  })
}

function entriesOf(cells: string[], layout: Layout, defaultThreat: ContactType): Entries {
  if (cells.every((cell) => cell === '')) return []
  const value = layout.values.map((column) => cells[column]).find(Boolean)
  if (!value) return [msg('The row has no indicator.')]
  const threat = layout.threats.map((column) => threatNamedBy(cells[column] ?? '')).find(Boolean)
  const expiry = layout.expiries.map((column) => cells[column]).find(Boolean)
  const expires = timeOf(expiry)
  if (expiry && !expires) return [msg('Write the expiry as a date such as 2030-12-31.')]
  return [entryOf(value, threat ?? defaultThreat, expires)]
}

function createParser(layout: Layout, defaultThreat: ContactType): ListParser {
  let isBelowHeader = false
  // The lines of a record whose quoted cell runs on.
  let open: string[] = []

  /** The quote was a slip: rejects its line alone, and reads the rest one by one. */
  function abandon(): Entries {
    const [, ...rest] = open
    open = []
    const unclosed = msg('A quotation mark is not closed.')
    return [unclosed, ...rest.flatMap((line) => readRecord(line) ?? [unclosed])]
  }

  function readRecord(record: string): Entries | undefined {
    const cells = cellsOf(record, layout.delimiter)
    return cells && entriesOf(cells, layout, defaultThreat)
  }

  return {
    parse(line) {
      isBelowHeader ||= line === layout.header
      if (!isBelowHeader || line === layout.header) return []
      if (open.length === 0 && isComment(line) && !line.startsWith(layout.delimiter)) return []
      open.push(line)
      const record = open.join('\n')
      const entries = open.length === 1 || line.includes('"') ? readRecord(record) : undefined
      if (entries) open = []
      return (
        entries ??
        (open.length > MAX_RECORD_LINES || record.length > MAX_LINE_LENGTH ? abandon() : [])
      )
    },
    finish: () => (open.length > 0 ? abandon() : []),
  }
}

export const format: ListFormat = {
  id: 'csv',
  rank: 50,

  open(head, threat) {
    for (const line of head.slice(0, MAX_TITLE_LINES)) {
      const [layout] = layoutsOf(line)
      if (layout) return createParser(layout, threat)
      // A header comes before the data, so this is a plain list, whatever words follow.
      if (!isComment(line) && isIndicator(line)) break
    }
    return undefined
  },
}
