import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../src/contract/rules/threats.ts'
import type { Evidence } from '../../incidents/store/finding.ts'

/** A score from here up opens an incident. */
export const INCIDENT_SCORE = 70
/** Below this, a signal is not worth a person's time. */
export const LEAD_SCORE = 30

export type DetectorName = 'beaconing' | 'long-connection' | 'dga' | 'dns-tunnel' | 'network-scan'

/** One thing that speaks for a compromise or, with negative points, against. */
export interface Reason {
  points: number
  text: Message
}

/** Which of its machine's events, from `first` to `last`, a signal rests on. Each part must hold. */
export interface Selection {
  isDns?: boolean
  /** The event's `target` is one of these. */
  targets?: string[]
  /** What most of those events were logged under, if only other records name it. It selects nothing. */
  loggedAs?: string
  /** Its name is this domain, or is under it. */
  domain?: string
  ports?: number[]
  protocols?: string[]
}

/** What one detector saw one machine do. */
export interface Signal {
  detector: DetectorName
  threat: ContactType
  machineId: string
  /** Signals with the same adversary make one incident. */
  adversary: string
  /** The machine's latest address among the events. */
  client: string
  /** Milliseconds since the epoch. */
  first: number
  last: number
  selection: Selection
  /** The behaviour first, in a sentence that can stand alone. Then its context. */
  reasons: Reason[]
  facts: Evidence['facts']
}

export function scoreOf({ reasons }: Pick<Signal, 'reasons'>): number {
  const total = reasons.reduce((sum, { points }) => sum + points, 0)
  return Math.max(0, Math.min(100, Math.round(total)))
}
