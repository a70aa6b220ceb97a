import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { ApplianceBatch } from '../../../../src/contract/api/appliance-link.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { Lease } from '../../parsing/events/lease.ts'
import { LOG_FORMATS } from '../../parsing/logs/log-formats.ts'
import {
  countReason,
  countReasonById,
  type ReasonCount,
} from '../../parsing/files/reason-counts.ts'
import type { Rejection, Tally } from '../../parsing/files/tally.ts'
import { withoutCredentials } from './credentials.ts'

const KEPT_REJECTIONS = 10
/** Bounds the memory while the spool is full. The newest are kept. */
const MAX_WAITING = 200_000
/** A system log never stops giving lines to skip, which are not worth a batch each. */
const REPORT_SKIPS_EVERY_MS = 5_000

const TITLES = new Map([
  ...LOG_FORMATS.map(({ id, title }): [string, string] => [id, title]),
  ['netflow-v5', 'NetFlow v5'],
  ['netflow-v9', 'NetFlow v9'],
  ['ipfix', 'IPFIX'],
])

export type Report = Pick<
  ApplianceBatch,
  'format' | 'rejected' | 'rejections' | 'rejected_by' | 'skipped'
> & { leases?: Lease[]; ends?: NetworkEvent[] }

/** What the readers learned besides events, kept until a batch takes it to the server. */
export interface Diagnostics {
  /** Moves the rejections and the skips out of the tally. */
  note(tally: Tally): void
  noteLeases(leases: Lease[]): void
  noteEnds(ends: NetworkEvent[]): void
  /** How many leases and ends. */
  waiting(): number
  /** Whether there is enough to send a batch that has no events. */
  isWorthSending(): boolean
  take(): Report
}

export function createDiagnostics(): Diagnostics {
  const formats = new Set<string>()
  let format: string | undefined
  let rejected = 0
  let rejections: Rejection[] = []
  const rejectedBy: ReasonCount[] = []
  const skipped: ReasonCount[] = []
  const leases: Lease[] = []
  const ends: NetworkEvent[] = []
  let takenAt = 0

  return {
    note(tally) {
      if (tally.format && !formats.has(tally.format)) {
        formats.add(tally.format)
        format = TITLES.get(tally.format) ?? tally.format
      }
      rejected += tally.rejected
      rejections = [...rejections, ...tally.rejections.splice(0)].slice(-KEPT_REJECTIONS)
      tally.rejected = 0
      for (const { reason, count } of tally.rejectedBy.splice(0))
        countReasonById(rejectedBy, reason, count)
      for (const { reason, count } of tally.skipped.splice(0)) countReason(skipped, reason, count)
    },
    noteLeases: (read) => keep(leases, read),
    noteEnds: (read) => keep(ends, read),
    waiting: () => leases.length + ends.length,
    isWorthSending: () =>
      rejected > 0 ||
      leases.length + ends.length > 0 ||
      (skipped.length > 0 && Date.now() - takenAt >= REPORT_SKIPS_EVERY_MS),
    take() {
      const report = {
        format,
        rejected,
        rejections: rejections.splice(0).map(({ text, reason }) => ({
          text: withoutCredentials(text),
          reason: forSending(reason),
        })),
        rejected_by: rejectedBy
          .splice(0)
          .map(({ reason, count }) => ({ reason: forSending(reason), count })),
        skipped: skipped.splice(0),
        leases: leases.length > 0 ? leases.splice(0) : undefined,
        ends: ends.length > 0 ? ends.splice(0) : undefined,
      }
      takenAt = Date.now()
      rejected = 0
      return report
    },
  }
}

function keep<Item>(waiting: Item[], read: Item[]): void {
  for (const item of read) waiting.push(item)
  if (waiting.length > MAX_WAITING) waiting.splice(0, waiting.length - MAX_WAITING)
}

function forSending(reason: Message): unknown {
  const values = Object.entries(reason.values ?? {}).map(([name, value]): [string, unknown] => [
    name,
    typeof value === 'string' ? withoutCredentials(value) : value,
  ])
  return { ...reason, values: Object.fromEntries(values) }
}
