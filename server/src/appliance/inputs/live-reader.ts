import { createLogReader, type LogReader } from '../../parsing/logs/log-reader.ts'
import { createTally } from '../../parsing/files/tally.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { InputContext } from './input.ts'
import { createFlushTimeout } from './flush-timeout.ts'

/** Enough for the column names of Zeek and CSV. */
const HEADER_LINES = 16
const RECORDS_WORTH_SENDING = 20_000

/** Reads a log that has no end, in the collector's zone of the moment. */
export interface LiveReader {
  read(line: string): void
  /** Learns the format and the columns from lines that have been counted already. */
  readHeader(lines: string[]): void
  /** Whether it is time to stop waiting for answers, and send what has been read. */
  isDue(): boolean
  /** With `flush`, the queries that still wait for an answer too. */
  take(flush: boolean): NetworkEvent[]
}

export function createLiveReader(
  context: InputContext,
  diagnostics = context.diagnostics,
): LiveReader {
  const header: string[] = []
  const flushTimeout = createFlushTimeout()
  let timeZone = context.timeZone()
  let reader = start()
  let carried: NetworkEvent[] = []

  function start(): LogReader {
    const fresh = createLogReader({ timeZone, now: Date.now })
    for (const line of header) fresh.read(line)
    fresh.flush()
    fresh.take()
    fresh.takeLeases()
    fresh.takeEnds()
    Object.assign(fresh.tally, createTally())
    return fresh
  }

  function take(flush: boolean): NetworkEvent[] {
    if (flush) {
      reader.flush()
      flushTimeout.reset()
    }
    diagnostics.note(reader.tally)
    diagnostics.noteLeases(reader.takeLeases())
    diagnostics.noteEnds(reader.takeEnds())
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
      flushTimeout.noteInput()
      reader.read(line)
    },
    readHeader(lines) {
      header.push(...lines.slice(0, HEADER_LINES))
      reader = start()
    },
    isDue: () => flushTimeout.isOver() || diagnostics.waiting() >= RECORDS_WORTH_SENDING,
    take,
  }
}
