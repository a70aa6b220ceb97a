import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import type { Lease } from '../events/lease.ts'
import type { Member } from '../files/members.ts'
import { excerpt } from '../files/tally.ts'
import { peek, type Bytes } from '../files/unpack.ts'
import { UnknownContent, UnreadableFile } from '../files/unreadable-file.ts'
import { isCapture, readCapture } from '../packets/capture.ts'
import { EARLIEST_FILE_TIME } from '../time/time.ts'
import type { Mapping } from './formats/tables/columns.ts'
import { LOG_FORMATS } from './log-formats.ts'
import { createLogReader, type LogOptions, type LogTally } from './log-reader.ts'
import { openLog, type OpenLog } from './open-log.ts'

/** Large, since each batch costs a transaction and a segment. */
export const BATCH_SIZE = 20_000
/** An event's strings keep the text around them in memory, so a sparse log has smaller batches. */
export const CHARACTERS_A_BATCH = 16_000_000
// Generous, because a system log can run long before the resolver's first line.
const MAX_UNRECOGNISED_LINES = 100_000

export const EMPTY_FILE: Message = msg('The file is empty.')

/** What has been read since the last part. */
export interface Part {
  events: NetworkEvent[]
  ends: NetworkEvent[]
  leases: Lease[]
  /** Of the text that the events came from. */
  characters: number
  /** The member's so far. */
  tally: LogTally
  /** Of the table that the member starts with. */
  columnNames?: string[]
}

/** Packing or copying a file makes it newer, but not its lines. */
function optionsFor({ modifiedAt }: Member, options: LogOptions): LogOptions {
  const known = [modifiedAt ?? 0, options.modifiedAt ?? 0].filter((at) => at > EARLIEST_FILE_TIME)
  return known.length > 0 ? { ...options, modifiedAt: Math.min(...known) } : options
}

/** Reads one log or capture. Throws UnknownContent, before any part, if it is neither. */
export async function* readMember(
  member: Member,
  options: LogOptions,
  mapping: Mapping,
): AsyncGenerator<Part> {
  const { head, whole } = await peek(member.content)
  if (isCapture(Buffer.from(head, 'hex'))) yield* packetParts(whole, options)
  else yield* lineParts(await openLog(whole, mapping), optionsFor(member, options), member)
}

async function* packetParts(content: Bytes, { now }: LogOptions): AsyncGenerator<Part> {
  const capture = readCapture(content, typeof now === 'number' ? now : undefined)
  let count = 0
  function part(events: NetworkEvent[]): Part {
    const tally = { ...capture.tally, events: (count += events.length) }
    return { events, ends: [], leases: capture.takeLeases(), characters: 0, tally }
  }
  for await (const events of capture.batches) yield part(events)
  yield part([])
}

async function* lineParts(log: OpenLog, options: LogOptions, member: Member): AsyncGenerator<Part> {
  const reader = createLogReader({ ...options, formats: log.formats })
  const { tally } = reader
  let firstLine: string | undefined
  let characters = 0

  function part(events: NetworkEvent[]): Part {
    const read = events.length > 0 ? characters : 0
    characters -= read
    const leases = reader.takeLeases()
    const ends = reader.takeEnds()
    return { events, ends, leases, characters: read, tally, columnNames: log.table?.names }
  }

  try {
    for await (const lines of log.lines) {
      firstLine ??= lines.find((line) => line.trim() !== '')
      for (const line of lines) {
        characters += line.length + 1
        reader.read(line)
      }
      // Taken late, so that a whole batch shows which clients are outside.
      const isDue = reader.ready() >= BATCH_SIZE || characters >= CHARACTERS_A_BATCH
      if (tally.format) yield part(isDue ? reader.take() : [])
      else if (tally.ignored + tally.rejected > MAX_UNRECOGNISED_LINES) break
    }
  } catch (error) {
    // Too late to pass over the file.
    throw error instanceof UnknownContent && tally.format ? new UnreadableFile(error.reason) : error
  }
  reader.flush()
  if (!tally.format) throw new UnknownContent(whyUnrecognised(firstLine, log, member))
  yield part(reader.take())
}

function whyUnrecognised(line: string | undefined, { table }: OpenLog, { name }: Member): Message {
  if (line === undefined) return EMPTY_FILE
  if (line.includes('\0')) {
    return msg('The file is not text, or is UTF-16 without a byte-order mark.')
  }
  if (table?.guesses.size) {
    return msg(
      'The names of the columns do not say which holds what. Give their meanings, such as: {columns}',
      { columns: excerpt([...table.guesses].map((guess) => guess.join('=')).join(', ')) },
    )
  }
  const start = excerpt(line.trim())
  if (name) return msg('The file is not in a known log format. It begins: {start}', { start })
  return msg('The file is not in a known log format ({formats}). It begins: {start}', {
    formats: LOG_FORMATS.map((format) => format.title).join(', '),
    start,
  })
}
