import { stripVTControlCharacters } from 'node:util'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import type { Lease } from '../events/lease.ts'
import { LeaseHistory, nameFromLease } from '../events/lease-history.ts'
import { DHCP_FORMATS } from './formats/dhcp/formats.ts'
import { awaitDateOrder } from './await-date-order.ts'
import { openEnvelope, type Envelope } from './envelope.ts'
import { LateAnswers } from './late-answers.ts'
import { NatSides } from './nat-sides.ts'
import { CLOCK_SKEW, inTheFuture } from '../events/future.ts'
import { LINE_TOO_LONG, MAX_LINE_LENGTH } from '../files/lines.ts'
import { isEvent, type LineParser, type LogFormat, type Outcome } from './log-format.ts'
import { LOG_FORMATS } from './log-formats.ts'
import { markRefused, Perimeter } from '../events/perimeter.ts'
import { HEADER, LEASE, NOT_TRAFFIC, type Skip } from '../files/skips.ts'
import { countRejection, countSkip, createTally, type Tally } from '../files/tally.ts'
import { createTimeReader, type TimeOptions } from '../time/time.ts'
import { UnreadableFile } from '../files/unreadable-file.ts'

const COMMENT = /^(?:#|--)/

export interface LogOptions extends TimeOptions {
  /** A format's id. Detected if left out. */
  format?: string
  /** The formats to choose from. LOG_FORMATS by default. */
  formats?: LogFormat[]
}

export interface LogTally extends Tally {
  events: number
  /** DHCP leases, if there were any. Their lines count as skipped too. */
  leases?: number
}

/** Reads a log line by line, from a file or a live stream. No line makes a live one throw. */
export interface LogReader {
  tally: LogTally
  read(line: string): void
  /** How many events `take` would give. */
  ready(): number
  /** The events finished since the last call. A file's are named from the leases read so far. */
  take(): NetworkEvent[]
  /**
   * Events that were taken before their connections' ends, or their answers, were read, now with those.
   * `status` numbers the connection, since several may begin together and one may be reported often.
   */
  takeEnds(): NetworkEvent[]
  /** The leases read since the last call. */
  takeLeases(): Lease[]
  /** Finishes the queries that still wait for an answer. In a file, may throw AmbiguousDate. */
  flush(): void
}

export function createLogReader(options: LogOptions): LogReader {
  const tally: LogTally = { events: 0, ...createTally() }
  const isLive = typeof options.now === 'function'
  // A live stream's times are judged by the server, whose clock is the one that counts.
  const latest = typeof options.now === 'number' ? options.now + CLOCK_SKEW : Infinity
  const perimeter = new Perimeter()
  const dates = { order: options.dateOrder }
  const readTime = createTimeReader(options, dates)
  const readUtcTime = createTimeReader({ ...options, timeZone: 'UTC' }, dates)
  const parsers = new Map<LogFormat, LineParser>()
  const { formats = LOG_FORMATS } = options
  const named = options.format ? formatNamed(options.format, formats) : undefined
  const candidates = named ? [named] : formats
  const leaseFormats = candidates.filter((format) => DHCP_FORMATS.includes(format))
  const trafficFormats = candidates.filter((format) => !DHCP_FORMATS.includes(format))
  const history = new LeaseHistory()
  let finished: NetworkEvent[] = []
  const amended = new Set<NetworkEvent>()
  const numbers = new WeakMap<NetworkEvent, number>()
  let lastNumber = 0
  const lateAnswers = new LateAnswers()
  const nat = new NatSides(withdraw)
  const leases: Lease[] = []
  let lineNumber = 0
  let leaseTime = 0
  let current = named && switchTo(named)

  function emit(event: NetworkEvent): void {
    if (event.responseCode === 'REFUSED') markRefused(event)
    if (event.time <= latest) finished.push(event)
  }

  function amend(event: NetworkEvent, batch: number): void {
    if (batch === perimeter.batch || event.time > latest) return
    if ((event.duration ?? event.bytes ?? event.outcome) !== undefined) noteEnd(event)
  }

  function noteEnd(event: NetworkEvent): void {
    if (!numbers.has(event)) numbers.set(event, (lastNumber = (lastNumber + 1) % 2 ** 31))
    amended.add(event)
  }

  function withdraw(event: NetworkEvent, { skip }: Skip): void {
    const index = finished.lastIndexOf(event)
    if (index < 0) return
    finished.splice(index, 1)
    tally.events--
    countSkip(tally, skip)
  }

  function emitLease(lease: Lease): void {
    leaseTime = lease.time
    const kept = lease.time <= latest && history.add(lease)
    if (!kept) return
    leases.push(kept)
    tally.leases = (tally.leases ?? 0) + 1
  }

  function writtenAt(): number {
    const { now, modifiedAt } = options
    return typeof now === 'function' ? now() : Math.min(now, modifiedAt || now)
  }

  function switchTo(format: LogFormat): { format: LogFormat; parser: LineParser } {
    const parser =
      parsers.get(format) ??
      format.createParser({
        readTime,
        readUtcTime,
        emit,
        amend,
        nat,
        emitLease,
        writtenAt,
        perimeter,
      })
    parsers.set(format, parser)
    if (tally.events === 0) tally.format = format.id
    return { format, parser }
  }

  function formatOf(envelope: Envelope): LogFormat | undefined {
    // A resolver or a firewall that also serves DHCP would take those lines for its own.
    const ofLeases = leaseFormats.find((candidate) => candidate.recognises(envelope))
    if (ofLeases) return ofLeases
    if (current && !current.format.generic && current.format.recognises(envelope)) {
      return current.format
    }
    return (
      trafficFormats.find((candidate) => candidate.recognises(envelope)) ??
      (current?.parser.claims?.(envelope) ? current.format : undefined) ??
      candidates.find((candidate) => parsers.get(candidate)?.claims?.(envelope))
    )
  }

  function outcomeOf(line: string): Outcome {
    const envelope = openEnvelope(line, readTime)
    // A product's own JSON has recognisable names too, and its format reads it better.
    const tried = current?.format.generic && envelope.message.startsWith('{') ? undefined : current
    let outcome = tried?.parser.parse(envelope)
    if (isEvent(outcome) || outcome === LEASE) return outcome

    // One syslog file can hold several programs' lines, so detection never closes.
    const format = formatOf(envelope)
    if (outcome && format === tried?.format) return outcome
    if (format) {
      current = switchTo(format)
      return current.parser.parse(envelope)
    }
    outcome ??= current?.parser.parse(envelope)
    if (isEvent(outcome)) return outcome
    if (COMMENT.test(line)) return 'ignored'
    if (outcome && outcome !== 'ignored') return outcome
    // Whoever watches a stream that is in no known format needs to see why nothing comes of it.
    const isLost = isLive && !tally.format
    const isTitle = tally.events === 0
    if (!isLost && (isTitle || envelope.time !== undefined)) return 'ignored'
    return msg('This is not a line of a known log format.')
  }

  function read(text: string): void {
    const isTooLong = text.length > MAX_LINE_LENGTH
    const line = isTooLong ? text : asWritten(text).trim()
    const outcome = isTooLong ? LINE_TOO_LONG : line && outcomeOf(line)
    // Counted last: a line with an ambiguous date is read again.
    lineNumber++
    if (outcome) count(outcome, line)
  }

  function count(outcome: Outcome, line: string): void {
    if (outcome === 'ignored') countSkip(tally, (COMMENT.test(line) ? HEADER : NOT_TRAFFIC).skip)
    else if (outcome === LEASE && leaseTime > latest) {
      countRejection(tally, lineNumber, inTheFuture(leaseTime), line)
    } else if ('skip' in outcome) countSkip(tally, outcome.skip)
    else if ('id' in outcome) countRejection(tally, lineNumber, outcome, line)
    else if (outcome.time <= latest) tally.events++
    else countRejection(tally, lineNumber, inTheFuture(outcome.time), line)
  }

  const holder = awaitDateOrder(read, (order) => void (dates.order = order))

  return {
    tally,
    read: holder.read,

    ready: () => finished.length,

    take() {
      perimeter.settle()
      const events = finished
      finished = []
      if (isLive) lateAnswers.watch(events, writtenAt())
      // The server names a live stream's events: it also has the leases from before a restart.
      if (tally.leases && !isLive) {
        for (const event of events) nameFromLease(event, history.holderOf(event.client, event.time))
      }
      return events
    },

    takeEnds() {
      if (isLive) lateAnswers.take(writtenAt()).forEach(noteEnd)
      const ends = Array.from(amended, (event) => ({ ...event, status: numbers.get(event) }))
      amended.clear()
      return ends
    },

    takeLeases: () => leases.splice(0),

    flush() {
      holder.end()
      parsers.forEach((parser) => parser.flush?.())
    },
  }
}

/** Undoes what a terminal or a web page adds to a copied line: colours and no-break spaces. */
function asWritten(text: string): string {
  const plain = text.includes('\u001B') ? stripVTControlCharacters(text) : text
  return plain.includes('\u00A0') ? plain.replaceAll('\u00A0', ' ') : plain
}

function formatNamed(id: string, known: LogFormat[]): LogFormat {
  const format = known.find((candidate) => candidate.id === id.toLowerCase())
  if (format) return format
  const formats = known.map((candidate) => candidate.id).join(', ')
  throw new UnreadableFile(
    msg('There is no format called "{format}". Choose one of: {formats}.', { format: id, formats }),
  )
}
