import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { Lease } from '../../parsing/events/lease.ts'
import type { BatchNotes } from '../diagnostics/diagnostics.ts'
import type { Origin } from '../store/origin.ts'

/** The events that one collector sends at once. */
export interface Batch extends Origin, BatchNotes {
  events: readonly NetworkEvent[]
  /** Earlier events again, with what their connections' ends or their late answers gave. They do not count. */
  ends?: readonly NetworkEvent[]
  /** They name the machines of these events and of later ones. */
  leases?: readonly Lease[]
  /** A batch that comes again under the same id counts once. Without one, nothing is noted. */
  batchId?: string
  /** A hash of the records, for ids that the sender chooses and so may reuse by mistake. */
  fingerprint?: string
  /** How many records the sender could not read. */
  rejected?: number
  /** How many events the sender lost. */
  dropped?: number
  /** The sender has put the events through `admitEvents` itself. */
  isAdmitted?: boolean
  /** It commits only once this has succeeded, and is made ready meanwhile. */
  after?: Promise<unknown>
}

/** A batch, or a part of one, with only the events that can be stored. */
export interface NormalisedBatch extends Batch {
  minutesAhead?: number
  /** For a part, the id of the whole. */
  partOf?: string
}

export interface Tally {
  /** Events, by quarter hour. */
  quarters: Map<number, number>
  /** How many UTC days those fall on. */
  days: number
  /** Whether any event came from one of the company's machines. */
  hasOutbound: boolean
  firstTime: number
  lastTime: number
}

export interface TalliedBatch extends NormalisedBatch {
  traffic: Tally
}
