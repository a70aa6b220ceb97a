import { stripVTControlCharacters } from 'node:util'
import { msg } from '../../../src/core/i18n/message.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import { openEnvelope } from './envelope.ts'
import { LINE_TOO_LONG, MAX_LINE_LENGTH } from './lines.ts'
import type { LineParser, LogFormat, Outcome } from './log-format.ts'
import { LOG_FORMATS } from './log-formats.ts'
import { countRejection, type Tally } from './tally.ts'
import { createTimeReader, type TimeOptions } from './time.ts'
import { UnreadableFile } from './unreadable-file.ts'

export interface LogOptions extends TimeOptions {
  /** A format's id. Detected if left out. */
  format?: string
}

export interface LogTally extends Tally {
  events: number
}

/** Reads a log line by line, from a file or a live stream. No line makes it throw. */
export interface LogReader {
  tally: LogTally
  read(line: string): void
  /** The events finished since the last call. */
  take(): NetworkEvent[]
  /** Finishes the queries that still wait for an answer. */
  flush(): void
}

export function createLogReader(options: LogOptions): LogReader {
  const tally: LogTally = { events: 0, ignored: 0, rejected: 0, rejections: [] }
  const readTime = createTimeReader(options)
  const parsers = new Map<LogFormat, LineParser>()
  const candidates = options.format ? [formatNamed(options.format)] : LOG_FORMATS
  let finished: NetworkEvent[] = []
  let lineNumber = 0
  let current = options.format ? switchTo(formatNamed(options.format)) : undefined

  function switchTo(format: LogFormat): { format: LogFormat; parser: LineParser } {
    const parser =
      parsers.get(format) ??
      format.createParser({ readTime, emit: (event) => void finished.push(event) })
    parsers.set(format, parser)
    if (tally.events === 0) tally.format = format.id
    return { format, parser }
  }

  function outcomeOf(line: string): Outcome {
    const envelope = openEnvelope(line, readTime)
    const outcome = current?.parser.parse(envelope)
    if (outcome === 'event') return outcome
    if (outcome && current?.format.recognises(envelope)) return outcome

    // One syslog file can hold several programs' lines, so detection never closes.
    const format = candidates.find((candidate) => candidate.recognises(envelope))
    if (format) {
      current = switchTo(format)
      return current.parser.parse(envelope)
    }
    if (outcome && outcome !== 'ignored') return outcome
    const isTitle = tally.events === 0
    const isRemark = envelope.time !== undefined || /^(?:#|--)/.test(line)
    return isTitle || isRemark ? 'ignored' : msg('This is not a line of a known log format.')
  }

  return {
    tally,

    read(text) {
      lineNumber++
      if (text.length > MAX_LINE_LENGTH) {
        return countRejection(tally, lineNumber, LINE_TOO_LONG, text)
      }
      const line = asWritten(text).trim()
      if (line === '') return
      const outcome = outcomeOf(line)
      if (outcome === 'event') tally.events++
      else if (outcome === 'ignored') tally.ignored++
      else countRejection(tally, lineNumber, outcome, line)
    },

    take() {
      const events = finished
      finished = []
      return events
    },

    flush: () => parsers.forEach((parser) => parser.flush?.()),
  }
}

/** Undoes what a terminal or a web page adds to a copied line: colours and no-break spaces. */
function asWritten(text: string): string {
  const plain = text.includes('\u001B') ? stripVTControlCharacters(text) : text
  return plain.includes('\u00A0') ? plain.replaceAll('\u00A0', ' ') : plain
}

function formatNamed(id: string): LogFormat {
  const format = LOG_FORMATS.find((candidate) => candidate.id === id.toLowerCase())
  if (format) return format
  const formats = LOG_FORMATS.map((candidate) => candidate.id).join(', ')
  throw new UnreadableFile(
    msg('There is no format called "{format}". Choose one of: {formats}.', { format: id, formats }),
  )
}
