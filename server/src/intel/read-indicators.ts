import { msg, type Message } from '../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../src/core/rules/threats.ts'
import { LINE_TOO_LONG, MAX_LINE_LENGTH, splitLines } from '../formats/lines.ts'
import { countRejection, excerpt, type Tally } from '../formats/tally.ts'
import { unpack, type Bytes } from '../formats/unpack.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import type { Indicator } from './indicator.ts'
import { isComment, type Entries, type ListFormat, type ListParser } from './list-format.ts'
import { readJson, sniffJson } from './lists/json/read-json.ts'

const LIST_FORMATS = Object.values(
  import.meta.glob<ListFormat>('./lists/*.ts', { eager: true, import: 'format' }),
).sort((a, b) => a.rank - b.rank)

const HEAD_LINES = 1000
const BATCH_SIZE = 5000
const MAX_INDICATORS = 5_000_000
// Spaces only: a tab at the start of a row is an empty cell.
const PADDING = /^[ \uFEFF]+/

interface ListTally extends Tally {
  /** Repeats included. */
  indicators: number
}

interface ListReading {
  /** Throws UnreadableFile when the file as a whole cannot be read. */
  batches: AsyncIterable<Indicator[]>
  /** Grows as the batches are read. */
  tally: ListTally
}

export function readIndicators(bytes: Bytes, options: { defaultThreat: ContactType }): ListReading {
  const tally: ListTally = { indicators: 0, ignored: 0, rejected: 0, rejections: [] }
  const pending: Indicator[] = []
  let lineNumber = 0

  function count(entries: Entries, line: string): void {
    for (const entry of entries) {
      if (!('kind' in entry)) countRejection(tally, lineNumber, entry, line)
      else if (++tally.indicators <= MAX_INDICATORS) pending.push(entry)
      else throw new UnreadableFile(msg('The list has more than five million indicators.'))
    }
  }

  function read(parser: ListParser, text: string): void {
    lineNumber++
    const line = tidy(text)
    if (line === '') return
    const entries = text.length > MAX_LINE_LENGTH ? [LINE_TOO_LONG] : parser.parse(line)
    if (entries.length === 0) tally.ignored++
    count(entries, line)
  }

  function detect(lines: string[]): ListParser {
    const head = lines.slice(0, HEAD_LINES).map(tidy).filter(Boolean)
    if (/^<[!?a-z]/i.test(head[0] ?? '')) {
      throw new UnreadableFile(msg('The file is a web page, not a list of indicators.'))
    }
    for (const format of LIST_FORMATS) {
      const parser = format.open(head, options.defaultThreat)
      if (!parser) continue
      tally.format = parser.id ?? format.id
      return parser
    }
    throw new UnreadableFile(whyUnrecognised(head))
  }

  /** A rejection's line is the record's number. */
  async function* jsonBatches(content: Bytes): AsyncGenerator<Indicator[]> {
    const { id, records } = await readJson(content, options.defaultThreat)
    tally.format = id
    for (const entries of records) {
      lineNumber++
      if (entries.length === 0) tally.ignored++
      count(entries, '')
      while (pending.length >= BATCH_SIZE) yield pending.splice(0, BATCH_SIZE)
    }
  }

  async function* lineBatches(content: Bytes): AsyncGenerator<Indicator[]> {
    let parser: ListParser | undefined
    for await (const lines of withLongHead(splitLines(content))) {
      parser ??= detect(lines)
      for (const line of lines) read(parser, line)
      while (pending.length >= BATCH_SIZE) yield pending.splice(0, BATCH_SIZE)
    }
    count(parser?.finish?.() ?? [], '')
  }

  async function* batches(): AsyncGenerator<Indicator[]> {
    const { isJson, whole } = await sniffJson(unpack(bytes))
    yield* isJson ? jsonBatches(whole) : lineBatches(whole)
    if (tally.indicators + tally.rejected === 0) throw new UnreadableFile(whyUnrecognised([]))
    while (pending.length > 0) yield pending.splice(0, BATCH_SIZE)
  }

  return { batches: batches(), tally }
}

function tidy(line: string): string {
  return line.replace(PADDING, '').trimEnd()
}

/** The same lines, the first group being long enough to tell the format from. */
async function* withLongHead(groups: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  let head: string[] | undefined = []
  for await (const lines of groups) {
    const joined: string[] = head ? head.concat(lines) : lines
    head = head && joined.length < HEAD_LINES ? joined : undefined
    if (!head) yield joined
  }
  if (head) yield head
}

function whyUnrecognised(head: string[]): Message {
  const start = head.find((line) => !isComment(line))
  if (start === undefined) return msg('The file holds no indicators.')
  return msg(
    'No indicators were found. Use one domain, IP address, network or URL a line, a hosts file, an Adblock list, or CSV with a column such as "indicator". The file begins: {start}',
    { start: excerpt(start) },
  )
}
