import { isIP } from 'node:net'
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { Assembler } from 'stream-json/assembler.js'
import { parser, type Token } from 'stream-json/parser.js'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { isObject } from './is-object.ts'
import { decodeStream } from './text.ts'
import type { Bytes } from './unpack.ts'
import { UnknownContent, UnreadableFile } from './unreadable-file.ts'

const MAX_RECORD_CHARACTERS = 16 * 2 ** 20
const MAX_DEPTH = 100
const MAX_FIELD_DEPTH = 4
const NAMES_A_TIME = /time|date|^ts?$|start|fecha|hora|_at$/i
const ARRAY = /^\[\s*(?:\{|\]\s*$)/
/** An object whose first line breaks off where a line of JSON Lines cannot have been cut by chance. */
const INDENTED_OBJECT = /^\{(?:[ \t]*[\r\n]\s*"|[^\r\n]*(?:\[[ \t]*[\r\n]\s*\{|[,{] *[\r\n]\s*"))/
const OBJECT_WITH_ARRAY = /^\{[^\r\n]*\[\s*\{/
/** What a record that the file's end cuts short is given as, for its reader to reject. */
const CUT_SHORT = '{'

function hasField(
  value: unknown,
  test: (name: string, field: unknown) => boolean,
  depth = 1,
): boolean {
  if (!isObject(value) || depth > MAX_FIELD_DEPTH) return false
  return Object.entries(value).some(
    ([name, field]) => test(name, field) || hasField(field, test, depth + 1),
  )
}

/** Tells a log's records from what is around them, and from the lists inside them. */
function isRecord(value: unknown): boolean {
  return (
    hasField(value, (name) => NAMES_A_TIME.test(name)) &&
    hasField(
      value,
      (name, field) => typeof field === 'string' && (name === 'message' || isIP(field) > 0),
    )
  )
}

function wrapsRecords(line: string): boolean {
  try {
    const value: unknown = JSON.parse(line)
    return (
      !isRecord(value) && hasField(value, (_, list) => Array.isArray(list) && list.some(isRecord))
    )
  } catch {
    return false
  }
}

/** Whether text that begins so is JSON whose records are not each on a line. `isWhole`: no more follows. */
export function isJsonDocument(head: string, isWhole: boolean): boolean {
  const text = head.trimStart()
  if (ARRAY.test(text) || INDENTED_OBJECT.test(text)) return true
  if (!OBJECT_WITH_ARRAY.test(text)) return false
  const [line = ''] = text.split(/[\r\n]/, 1)
  return (!isWhole && line.length === text.length) || wrapsRecords(line)
}

/** Elasticsearch exports each record inside a hit. */
function lineOf(record: unknown): string {
  return JSON.stringify(isObject(record) && isObject(record._source) ? record._source : record)
}

/** Hands over each record as it closes, and keeps none. */
function createSplitter(emit: (line: string) => void): (token: Token) => void {
  const assembler = new Assembler()
  /** The objects that are open, the outermost first. */
  const open: unknown[] = []
  /** The array whose members are being handed over, and how many objects are around it. */
  let records: { array: unknown; depth: number } | undefined
  let isWrapper = false

  return (token) => {
    assembler.consume(token)
    const { current } = assembler
    if (token.name === 'startObject') open.push(current)
    const closed = token.name === 'endObject' ? open.pop() : undefined
    if (records && open.length < records.depth) records = undefined

    if (closed && open.length === 0) {
      if (!isWrapper) emit(lineOf(closed))
      if (assembler.depth > 0 && Array.isArray(current)) current.pop()
      isWrapper = false
    } else if (Array.isArray(current) && assembler.depth > 0) {
      const isInRecord = (): boolean =>
        (records && open.length > records.depth) || open.some(isRecord)
      if (current !== records?.array && isRecord(closed) && !isInRecord()) {
        records = { array: current, depth: open.length }
        isWrapper = true
      }
      if (open.length > 0 && current !== records?.array) return
      for (const record of current.splice(0)) emit(lineOf(record))
    }
  }
}

/** The records of JSON arrays, bare or wrapped in objects, and of indented objects, a line each. */
export async function* jsonRecordLines(content: Bytes): AsyncGenerator<string[]> {
  const tokens = parser.asStream({ jsonStreaming: true, streamValues: false, maxDepth: MAX_DEPTH })
  const lines: string[] = []
  let [count, unbroken] = [0, 0]
  const split = createSplitter((line) => {
    lines.push(line)
    count++
    unbroken = 0
  })
  const isComplete = finished(tokens.on('data', split)).then(
    () => true,
    () => false,
  )

  try {
    for await (const text of decodeStream(content)) {
      if ((unbroken += text.length) > MAX_RECORD_CHARACTERS) {
        throw new UnknownContent(msg('The JSON runs for more than 16 MiB without a log record.'))
      }
      const error = await new Promise((resolve) => tokens.write(text, resolve))
      if (error) {
        const reason = msg('The JSON is malformed after record {count}.', { count })
        throw count > 0 ? new UnreadableFile(reason) : new UnknownContent(reason)
      }
      await setImmediate()
      if (lines.length > 0) yield lines.splice(0)
    }
    tokens.end()
    if (!(await isComplete)) lines.push(CUT_SHORT)
    if (lines.length > 0) yield lines
  } finally {
    tokens.destroy()
  }
}
