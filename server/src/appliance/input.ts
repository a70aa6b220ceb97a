import type { NetworkEvent } from '../ingest/event.ts'
import type { Bookmark } from './spool.ts'
import type { Findings } from './findings.ts'

/** What the appliance gives each of its inputs. */
export interface InputContext {
  /** For events that cannot be read again. They are spooled within a second, if there is room. */
  add(events: NetworkEvent[]): void
  /** Waits for room, then spools the events with their bookmark. False if the appliance stopped. */
  commit(events: NetworkEvent[], bookmark?: Bookmark): Promise<boolean>
  positionOf<Position>(input: string): Position | undefined
  findings: Findings
  timeZone(): string
  /** Prints a problem, but the same one at most once a minute. */
  warn(line: string): void
  stopping: AbortSignal
}

export interface Input {
  /** For the console. */
  description: string
  /** Settles when an input that has an end has been read to it. */
  finished?: Promise<void>
  stop(): Promise<void>
}
