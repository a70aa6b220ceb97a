import { isJsonDocument, jsonRecordLines } from '../files/json-records.ts'
import { MAX_LINE_LENGTH, splitText } from '../files/lines.ts'
import { decodePart, decodeStream, encodingOf } from '../files/text.ts'
import { peek, type Bytes } from '../files/unpack.ts'
import { EXPORT_HEADER } from './formats/firewalls/paloalto.ts'
import { layoutOf, type Mapping } from './formats/tables/columns.ts'
import { firstRowsOf, type FirstRows } from './formats/tables/first-rows.ts'
import { TABLE_FORMATS, tableFormats } from './formats/tables/formats.ts'
import { joinRows } from './formats/tables/join-rows.ts'
import { propose, type Proposal } from './formats/tables/propose.ts'
import type { LogFormat } from './log-format.ts'
import { LOG_FORMATS } from './log-formats.ts'

const HEAD_LINES = 200
const WINDOWS_EVENTS = /^\s*<(?:\?xml|Event)/
const EVENT_END = '</Event>'

/** A text log of which the start has been looked at. */
export interface OpenLog {
  head: string[]
  /** Every line, the head's too. Each record of a JSON document is one. */
  lines: AsyncIterable<string[]>
  table?: FirstRows & Proposal
  /** With the tables' columns as proposed. */
  formats: LogFormat[]
}

/** Event Viewer and wevtutil save every event on one line. */
async function* breakAfterEvents(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = ''
  for await (const piece of pieces) {
    const text = (held + piece).replace(/<\/Event>(?=[^\r\n])/g, '$&\n')
    held = text.slice(-EVENT_END.length)
    if (text.length > held.length) yield text.slice(0, -held.length)
  }
  yield held
}

async function* linesOf(content: Bytes): AsyncGenerator<string[]> {
  const { head, whole } = await peek(content, MAX_LINE_LENGTH)
  const start = Buffer.from(head, 'hex')
  const text = decodePart(start, encodingOf(start))
  if (isJsonDocument(text, start.length < MAX_LINE_LENGTH)) yield* jsonRecordLines(whole)
  else if (WINDOWS_EVENTS.test(text)) yield* splitText(breakAfterEvents(decodeStream(whole)))
  else yield* splitText(decodeStream(whole))
}

export async function openLog(content: Bytes, mapping: Mapping): Promise<OpenLog> {
  const groups = linesOf(content)
  let start: string[] = []
  while (start.length < HEAD_LINES) {
    const next = await groups.next()
    if (next.done) break
    start = start.concat(next.value)
  }

  async function* lines(): AsyncGenerator<string[]> {
    try {
      yield start
      yield* groups
    } finally {
      await groups.return(undefined)
    }
  }

  const head = start.slice(0, HEAD_LINES)
  const rows = firstRowsOf(head, mapping)
  const table = rows && { ...rows, ...propose(rows, mapping) }
  const formats = [
    ...LOG_FORMATS.filter((format) => !TABLE_FORMATS.includes(format)),
    ...tableFormats(table?.mapping ?? mapping),
  ]
  const isExport = table?.names.some((name) => EXPORT_HEADER.test(name))
  if (!table?.delimiter || !(isExport || layoutOf(table.names, mapping).isLog)) {
    return { head, lines: lines(), table, formats }
  }
  return { head, lines: joinRows(lines(), table.delimiter, table.names.length), table, formats }
}
