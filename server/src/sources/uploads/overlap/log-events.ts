import type { DateOrder } from '../../../../../src/contract/rules/date-order.ts'
import type { ColumnMapping } from '../../../../../src/contract/rules/log-columns.ts'
import { countReasonById } from '../../../parsing/files/reason-counts.ts'
import type { Bytes } from '../../../parsing/files/unpack.ts'
import type { LogTally } from '../../../parsing/logs/log-reader.ts'
import { readLog, type ReadingOptions } from '../../../parsing/logs/read-log.ts'
import type { Services } from '../../../platform/services/services.ts'
import { admitEvents } from '../../../traffic/batch/admit-events.ts'
import { fingerprintAll, type Fingerprinted } from './fingerprint.ts'

/** How to read what a log leaves open. */
export interface ReadingSettings {
  time_zone: string
  date_order: DateOrder | null
  modified_at: Date | null
  columns: ColumnMapping | null
}

interface LogEvents {
  /** Only events that can be stored. */
  batches: AsyncIterable<Fingerprinted[]>
  tally: LogTally
}

export function sameTimeSettings(one: ReadingSettings, other: ReadingSettings): boolean {
  return one.time_zone === other.time_zone && one.date_order === other.date_order
}

export function readLogEvents(
  services: Services,
  bytes: Bytes,
  settings: ReadingSettings,
  receivers: Pick<ReadingOptions, 'onLeases' | 'onEnds'> = {},
): LogEvents {
  const now = services.clock.now().getTime()
  const log = readLog(bytes, {
    timeZone: settings.time_zone,
    dateOrder: settings.date_order ?? undefined,
    modifiedAt: settings.modified_at?.getTime(),
    columns: settings.columns ?? undefined,
    now,
    ...receivers,
  })
  async function* batches(): AsyncGenerator<Fingerprinted[]> {
    for await (const events of log.batches) {
      const admitted = await admitEvents(events, now)
      for (const { reason, count } of admitted.rejectedBy) {
        log.tally.rejected += count
        countReasonById(log.tally.rejectedBy, reason, count)
      }
      yield await fingerprintAll(admitted.events, log.tally.format)
    }
  }
  return { batches: batches(), tally: log.tally }
}
