import { fieldTime } from '../time/device-time.ts'
import type { TimeReader } from '../time/time.ts'

const MAX_TIMESTAMPS = 4

const BEFORE_DATE = String.raw`(?=[a-z]{3} +\d|\d{4}-\d\d-\d\d[t ])`
// Cisco's counters and host name, and its mark on the time of a clock that is not synchronised.
const SEQUENCE = String.raw`(?:\d{1,10}: (?:[\w.-]{1,64}: )?(?:\d{1,10}: )?|: ?)?[*.]?`
const OPENING = String.raw`(?:<\d{1,3}> ?)?(?:1 )?${SEQUENCE}${BEFORE_DATE}`

// An octet count, a priority and a version, each of which a stored syslog line may have kept.
const PRIORITY = /(?:\d{1,5} )?<\d{1,3}>(?:1 | )?|\[/y
const NEXT_HEADER = new RegExp(OPENING, 'iy')
// A relay writes the sender, perhaps after the facility, and then the sender's own header.
const RELAYED = new RegExp(
  String.raw`\s+(?:[a-z]+\d?\.[a-z]+\s+)?[\w.:-]{0,253}\w\s+${OPENING}`,
  'iy',
)
const HEADER_5424 = / +\S+ +(\S+) +\S+ +\S+ +(?:-|(?:\[(?:[^\]\\]|\\.)*\])+) +\uFEFF?/y
const HEADER_3164 = /[\]:]?\s+(?:[\w.:-]*\w\s+){0,2}?([a-z][\w./-]*)(?:\[\d+\])?:\s+/iy
const GAP = /[\]:]?\s*/y
const EPOCH = /\d{10}(?:\.\d{1,9})?(?= )/y
// Cisco's place for a zone's name: before its message, or before the host that precedes that.
const ZONE_NAME = / [A-Z]{3,4}(?=: | (?:\S+ )?:? ?%)/y
const ENDS_IN_VERSION = /(?:^|[>\s])1 $/
const ENDS_IN_ZONE = /(?:[A-Z]{3}|\dZ|[+-]\d\d:?\d\d)$/

/** A line taken apart into what syslog wrapped around it and what the program wrote. */
export interface Envelope {
  /** The whole line, for formats that bring their own header. */
  line: string
  /** The innermost leading timestamp: NaN if it is impossible, unset if there is none. */
  time: number | undefined
  program: string | undefined
  /** What follows a syslog header, with its own leading time. Without one, the whole line. */
  payload: string
  message: string
}

interface Stamp {
  time: number
  text: string
  /** It follows the version number of RFC 5424. */
  is5424: boolean
}

/** Reads a line from its start. */
class Cursor {
  position = 0
  private readonly line: string
  private readonly readTime: TimeReader

  constructor(line: string, readTime: TimeReader) {
    this.line = line
    this.readTime = readTime
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position
    const found = pattern.exec(this.line)
    if (found) this.position = pattern.lastIndex
    return found
  }

  /** As `take`, but faster where nothing is wanted of the match. */
  skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.position
    const isFound = pattern.test(this.line)
    if (isFound) this.position = pattern.lastIndex
    return isFound
  }

  /** Goes back to `start` if no timestamp is next. What was skipped since `opening` precedes it. */
  takeStamp(start: number, opening = start): Stamp | undefined {
    const { line, position: from, readTime } = this
    const found = readTime(line, from)
    this.position = found ? from + found.length : start
    if (!found) return undefined
    const hasZoneName = this.skip(ZONE_NAME)
    const text = line.slice(from, this.position)
    const time = (hasZoneName ? fieldTime(text, readTime) : undefined) ?? found.time
    return { time, text, is5424: from > opening && ENDS_IN_VERSION.test(line.slice(opening, from)) }
  }

  takeNextStamp(opening = this.position): Stamp | undefined {
    const start = this.position
    this.skip(NEXT_HEADER)
    return this.takeStamp(start, opening)
  }
}

/**
 * Understands RFC 3164, RFC 5424, ISO-stamped files, Cisco's sequence numbers, times since the
 * epoch, the headers that relays add, and a bare timestamp before the message.
 */
export function openEnvelope(line: string, readTime: TimeReader): Envelope {
  const cursor = new Cursor(line, readTime)
  cursor.skip(PRIORITY)
  let stamp = cursor.takeNextStamp(0)
  if (!stamp) {
    const start = cursor.position
    const message = line.startsWith('[') ? line : line.slice(start)
    const hasEpoch = start > 0 && line.endsWith('>1 ', start) && cursor.skip(EPOCH)
    const time = hasEpoch ? fieldTime(line.slice(start, cursor.position), readTime) : undefined
    return { line, time, program: undefined, payload: message, message }
  }

  let { time } = stamp
  let program: string | undefined
  let payload: string | undefined
  for (let count = 1; stamp; count++) {
    const start = cursor.position
    const hasRoom = count < MAX_TIMESTAMPS
    const sent: Stamp | undefined =
      hasRoom && cursor.skip(RELAYED) ? cursor.takeStamp(start) : undefined
    if (sent) {
      // A relay stamps a line as it arrives, so its time is the surer one if only it has a zone.
      if (ENDS_IN_ZONE.test(sent.text) || !ENDS_IN_ZONE.test(stamp.text)) time = sent.time
      stamp = sent
      continue
    }
    const header = (stamp.is5424 && cursor.take(HEADER_5424)) || cursor.take(HEADER_3164)
    if (!header) cursor.skip(GAP)
    program = header?.[1] ?? program
    payload ??= header?.[1] ? line.slice(cursor.position) : line
    // A forwarded file keeps its own timestamp, which says when the thing happened.
    stamp = hasRoom ? cursor.takeNextStamp() : undefined
    time = stamp?.time ?? time
  }
  return { line, time, program, payload: payload ?? line, message: line.slice(cursor.position) }
}
