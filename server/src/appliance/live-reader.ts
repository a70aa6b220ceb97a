import { createLogReader, type LogReader } from '../formats/log-reader.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import type { InputContext } from './input.ts'

/** A query waits this long after the last line for its answer, and never longer than the second. */
const QUIET_MS = 700
const LONGEST_WAIT_MS = 5_000
/** Enough for the column names of Zeek and CSV. */
export const HEADER_LINES = 16

/** Reads a log that has no end, in the collector's zone of the moment. */
export interface LiveReader {
  read(line: string): void
  /** Learns the format and the columns from lines that have been counted already. */
  recall(lines: string[]): void
  /** Whether it is time to stop waiting for answers. */
  isDue(): boolean
  /** With `flush`, the queries that still wait for an answer too. */
  take(flush: boolean): NetworkEvent[]
}

export function createLiveReader(context: InputContext): LiveReader {
  const header: string[] = []
  let timeZone = context.timeZone()
  let reader = start()
  let carried: NetworkEvent[] = []
  let firstLineAt: number | undefined
  let lastLineAt = 0

  function start(): LogReader {
    const fresh = createLogReader({ timeZone, now: Date.now })
    for (const line of header) fresh.read(line)
    fresh.flush()
    fresh.take()
    Object.assign(fresh.tally, { ignored: 0, rejected: 0, rejections: [] })
    return fresh
  }

  function take(flush: boolean): NetworkEvent[] {
    if (flush) {
      reader.flush()
      firstLineAt = undefined
    }
    context.findings.note(reader.tally)
    Object.assign(reader.tally, { ignored: 0, rejected: 0, rejections: [] })
    const events = carried.concat(reader.take())
    carried = []
    return events
  }

  return {
    read(line) {
      if (timeZone !== context.timeZone()) {
        carried = take(true)
        timeZone = context.timeZone()
        reader = start()
      }
      if (header.length < HEADER_LINES) header.push(line.slice(0, 4096))
      lastLineAt = performance.now()
      firstLineAt ??= lastLineAt
      reader.read(line)
    },
    recall(lines) {
      header.push(...lines.slice(0, HEADER_LINES))
      reader = start()
    },
    isDue() {
      if (firstLineAt === undefined) return false
      const now = performance.now()
      return now - lastLineAt >= QUIET_MS || now - firstLineAt >= LONGEST_WAIT_MS
    },
    take,
  }
}
