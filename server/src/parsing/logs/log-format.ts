import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import type { Lease } from '../events/lease.ts'
import type { Envelope } from './envelope.ts'
import type { NatSides } from './nat-sides.ts'
import type { Perimeter } from '../events/perimeter.ts'
import type { Skip } from '../files/skips.ts'
import type { TimeReader } from '../time/time.ts'

/**
 * A line starts an event, is skipped or rejected for a reason, or is `ignored`: nothing that this
 * format knows as a record.
 */
export type Outcome = NetworkEvent | Skip | Message | 'ignored'

export function isEvent(outcome: Outcome | undefined): outcome is NetworkEvent {
  return typeof outcome === 'object' && 'time' in outcome
}

export interface ParserContext {
  /** Hands over a finished event, now or once its answer has been read. */
  emit: (event: NetworkEvent) => void
  /** Call it once a later record has added figures to an event of this `perimeter.batch`. */
  amend: (event: NetworkEvent, batch: number) => void
  /** Hands over a lease. Its line's outcome is the skip `LEASE`. */
  emitLease: (lease: Lease) => void
  readTime: TimeReader
  /** For times that are known to be in UTC, whatever the collector's zone. */
  readUtcTime: TimeReader
  /** When the file was last changed, or else now. */
  writtenAt: () => number
  perimeter: Perimeter
  nat: NatSides
}

export interface LineParser {
  parse(envelope: Envelope): Outcome
  /** Whether a line that no format recognises is this one's, given the lines before it. */
  claims?(envelope: Envelope): boolean
  /** Emits the events that still wait for an answer. */
  flush?(): void
}

/** Each format's file exports one of these as `format`. */
export interface LogFormat {
  /** What `--format` takes. */
  id: string
  title: string
  /** Goes by column names alone, so every other format is asked first. */
  generic?: boolean
  /** Whether the line is clearly this program's, be it an event or not. */
  recognises(envelope: Envelope): boolean
  createParser(context: ParserContext): LineParser
}
