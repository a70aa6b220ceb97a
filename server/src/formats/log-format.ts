import type { Message } from '../../../src/core/i18n/message.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import type { Envelope } from './envelope.ts'
import type { TimeReader } from './time.ts'

/** A line starts an event, is no event, or is rejected for a reason. */
export type Outcome = 'event' | 'ignored' | Message

export interface ParserContext {
  /** Hands over a finished event, now or once its answer has been read. */
  emit: (event: NetworkEvent) => void
  readTime: TimeReader
}

export interface LineParser {
  parse(envelope: Envelope): Outcome
  /** Emits the events that still wait for an answer. */
  flush?(): void
}

/** Each file in logs/ exports one of these as `format`. */
export interface LogFormat {
  /** What `--format` takes. */
  id: string
  title: string
  /** Whether the line is clearly this program's, be it an event or not. */
  recognises(envelope: Envelope): boolean
  createParser(context: ParserContext): LineParser
}
