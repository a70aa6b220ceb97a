import type { ApplianceBatch } from '../../../src/core/wire/appliance-link.ts'
import { LOG_FORMATS } from '../formats/log-formats.ts'
import type { Rejection, Tally } from '../formats/tally.ts'
import { withoutCredentials } from './credentials.ts'

const KEPT_REJECTIONS = 10

const TITLES = new Map([
  ...LOG_FORMATS.map(({ id, title }): [string, string] => [id, title]),
  ['netflow-v5', 'NetFlow v5'],
  ['netflow-v9', 'NetFlow v9'],
  ['ipfix', 'IPFIX'],
])

export type Report = Pick<ApplianceBatch, 'format' | 'rejected' | 'rejections'>

/** What the readers learned besides events, kept until a batch takes it to the server. */
export interface Findings {
  /** Moves the rejections out of the tally. */
  note(tally: Tally): void
  hasRejections(): boolean
  take(): Report
}

export function createFindings(): Findings {
  const formats = new Set<string>()
  let format: string | undefined
  let rejected = 0
  let rejections: Rejection[] = []

  return {
    note(tally) {
      if (tally.format && !formats.has(tally.format)) {
        formats.add(tally.format)
        format = TITLES.get(tally.format) ?? tally.format
      }
      rejected += tally.rejected
      rejections = [...rejections, ...tally.rejections.splice(0)].slice(-KEPT_REJECTIONS)
      tally.rejected = 0
    },
    hasRejections: () => rejected > 0,
    take() {
      const report = { format, rejected, rejections: rejections.splice(0).map(forSending) }
      rejected = 0
      return report
    },
  }
}

function forSending({ text, reason }: Rejection): { text: string; reason: unknown } {
  const values = Object.entries(reason.values ?? {}).map(([name, value]): [string, unknown] => [
    name,
    typeof value === 'string' ? withoutCredentials(value) : value,
  ])
  return {
    text: withoutCredentials(text),
    reason: { ...reason, values: Object.fromEntries(values) },
  }
}
