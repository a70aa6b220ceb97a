import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { ColumnMapping } from '../../../../src/contract/rules/log-columns.ts'
import type { NetworkEvent } from '../events/event.ts'
import { LeaseHistory, nameFromLease } from '../events/lease-history.ts'
import type { Lease } from '../events/lease.ts'
import { membersOf, type Member } from '../files/members.ts'
import { addTally, countRejection, countSkip, createTally, excerpt } from '../files/tally.ts'
import type { Bytes } from '../files/unpack.ts'
import { UnknownContent, UnreadableFile } from '../files/unreadable-file.ts'
import { mappingOf } from './formats/tables/columns.ts'
import type { LogOptions, LogTally } from './log-reader.ts'
import { NoEvents } from './no-events.ts'
import { BATCH_SIZE, CHARACTERS_A_BATCH, EMPTY_FILE, readMember, type Part } from './read-member.ts'

const LEASES_A_BATCH = 5000
const EMPTY_FILES = msg('Empty files in the archive')

export interface ReadingOptions extends LogOptions {
  /** Outranks what is proposed for a table's columns. */
  columns?: ColumnMapping
  /** Gets the DHCP leases, each before the events that were read after it. */
  onLeases?: (leases: Lease[]) => Promise<void>
  /** Gets events of earlier batches again, with the figures of their connections' ends. */
  onEnds?: (ends: NetworkEvent[]) => Promise<void>
}

interface LogReading {
  /** Throws UnreadableFile when the file as a whole cannot be read, or gives no event or lease. */
  batches: AsyncIterable<NetworkEvent[]>
  /** Whole once the batches have been read. Until then `format` is that of the latest batch. */
  tally: LogTally
}

/** Reads a log, a capture, or an archive or workbook of them. */
export function readLog(bytes: Bytes, options: ReadingOptions): LogReading {
  const tally: LogTally = { events: 0, ...createTally() }
  const mapping = mappingOf(options.columns)
  const unmet = new Set(mapping.keys())
  const formats = new Set<string>()
  let firstRefusal: Message | undefined

  /** A file of an archive that is no log counts as one rejected line. */
  function passOver(name: string, reason: Message): void {
    if (reason === EMPTY_FILE) return countSkip(tally, EMPTY_FILES)
    const refused = createTally()
    countRejection(refused, 1, reason, '')
    addTally(tally, refused, name)
    firstRefusal ??= msg('{name}: {reason}', { name, reason })
  }

  async function* partsOf(member: Member): AsyncGenerator<Part> {
    let last: Part | undefined
    try {
      for await (const part of readMember(member, options, mapping)) yield (last = part)
    } catch (error) {
      if (!(member.name && error instanceof UnknownContent)) throw error
      passOver(member.name, error.reason)
    }
    if (!last) return
    const { events, leases, format } = last.tally
    addTally(tally, last.tally, member.name)
    tally.events += events
    if (leases) tally.leases = (tally.leases ?? 0) + leases
    if (format) formats.add(format)
    for (const name of last.columnNames ?? []) unmet.delete(name.toLowerCase())
  }

  async function* parts(): AsyncGenerator<Part> {
    // A lease file names the machines in the logs after it.
    const history = new LeaseHistory()
    for await (const member of membersOf(bytes, tally)) {
      for await (const part of partsOf(member)) {
        for (const lease of member.name ? part.leases : []) history.add(lease)
        for (const event of tally.leases ? part.events : []) {
          nameFromLease(event, history.holderOf(event.client, event.time))
        }
        yield part
      }
    }
  }

  function checkOutcome(): void {
    if (formats.size === 0) {
      throw new UnreadableFile(
        msg('No log was found in the archive or workbook. {reason}', {
          reason: firstRefusal ?? EMPTY_FILE,
        }),
      )
    }
    tally.format = [...formats].join(', ')
    const [name] = unmet
    if (name !== undefined) {
      throw new UnreadableFile(
        msg('The file has no column called "{name}".', { name: excerpt(name) }),
      )
    }
    if (tally.events === 0 && !tally.leases) throw new NoEvents(tally)
  }

  // Small files share a batch, but not across formats: an event's format is part of its fingerprint.
  async function* batches(): AsyncGenerator<NetworkEvent[]> {
    let pending: NetworkEvent[] = []
    let ends: NetworkEvent[] = []
    let leases: Lease[] = []
    let characters = 0

    async function* flush(least: number): AsyncGenerator<NetworkEvent[]> {
      while (leases.length > 0) {
        const some = leases.splice(0, LEASES_A_BATCH)
        await options.onLeases?.(some)
      }
      if (ends.length > 0) await options.onEnds?.(ends.splice(0))
      while (pending.length >= least) {
        characters = 0
        yield pending.splice(0, BATCH_SIZE)
      }
    }

    for await (const part of parts()) {
      if (part.leases.length > 0) leases = leases.concat(part.leases)
      if (part.ends.length > 0) ends = ends.concat(part.ends)
      if (leases.length >= LEASES_A_BATCH || ends.length >= BATCH_SIZE) yield* flush(Infinity)
      if (part.events.length === 0) continue
      if (part.tally.format !== tally.format) yield* flush(1)
      tally.format = part.tally.format
      pending = pending.concat(part.events)
      characters += part.characters
      yield* flush(characters < CHARACTERS_A_BATCH ? BATCH_SIZE : 1)
    }
    yield* flush(1)
    checkOutcome()
  }

  return { batches: batches(), tally }
}
