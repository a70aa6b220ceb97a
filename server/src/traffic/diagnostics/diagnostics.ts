import { sql, type RawBuilder } from 'kysely'
import type { ParsedRecord } from '../../../../src/contract/api/diagnostics.ts'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { ReasonCount } from '../../parsing/files/reason-counts.ts'
import { excerpt } from '../../parsing/files/tally.ts'
import type { Match } from '../../parsing/indicators/indicator.ts'
import type { Write } from '../../platform/database/prepared.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { timeShiftMinutes } from './time-shift.ts'

export const KEPT_LINES = 10
const NEWEST = sql.lit(`$[0 to ${KEPT_LINES - 1}]`)

export interface RejectedLine {
  text: string
  reason: Message | string
}

/** What a sender can tell of a batch, for the person who sets the collector up. */
export interface BatchNotes {
  format?: string
  /** Oldest first. */
  rejections?: readonly RejectedLine[]
  /** Records that give no event by design. */
  skipped?: readonly ReasonCount[]
  rejectedBy?: readonly ReasonCount[]
  /** When the newest event reached the collector. Unset where events are not sent as they occur. */
  receivedAt?: number
}

/** Its size does not grow with the batch. */
export function diagnosticsWrite(
  db: CompanyDb,
  batch: BatchNotes & { collectorId: string; minutesAhead?: number },
  events: readonly NetworkEvent[],
  contacts: readonly { event: Pick<NetworkEvent, 'client' | 'destination'>; match: Match }[],
  now: Date,
  when: RawBuilder<boolean>,
): Write {
  const { format, receivedAt, minutesAhead, rejections = [] } = batch
  const at = now.toISOString()
  const latest = newestFirst(events)
  const lines = newestFirst(rejections).map(({ text, reason }) => ({ at, text, reason }))
  const newestTime = Math.max(...latest.map(({ time }) => time))
  const recorded = receivedAt && latest.length > 0 ? timeShiftMinutes(newestTime, receivedAt) : null
  // Times that were ahead have been moved back or rejected by now.
  const shift = minutesAhead || recorded
  const tested = contacts.findLast(({ match }) => match.test)?.event
  const test = tested && { at, destination: tested.destination, client: tested.client }

  return sql`
    insert into collector_diagnostics as stored
      (company_id, collector_id, format, records, rejections, shift_minutes, test)
    select ${db.companyId}, ${batch.collectorId}, ${format ?? null},
      ${storedJson(latest.map(describeRecord))}::jsonb, ${storedJson(lines)}::jsonb,
      ${shift}, ${test ? storedJson(test) : null}::jsonb
    where ${when}
    on conflict (company_id, collector_id) do update set
      format = coalesce(excluded.format, stored.format),
      records = jsonb_path_query_array(excluded.records || stored.records, ${NEWEST}),
      rejections = jsonb_path_query_array(excluded.rejections || stored.rejections, ${NEWEST}),
      shift_minutes = coalesce(excluded.shift_minutes, stored.shift_minutes),
      test = coalesce(excluded.test, stored.test)
  `
}

function newestFirst<Item>(items: readonly Item[]): Item[] {
  return items.slice(-KEPT_LINES).reverse()
}

/** With each text cut short and made safe to store. */
export function storedJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'string' ? excerpt(part) : part,
  )
}

/** Without the URL and the user: a glance at a collector should not show what people read. */
function describeRecord(event: NetworkEvent): ParsedRecord {
  return {
    time: new Date(event.time).toISOString(),
    client: event.client,
    destination: event.destination,
    client_name: event.clientName,
    query_type: event.queryType,
    response_code: event.responseCode,
    destination_port: event.destinationPort,
    protocol: event.protocol,
    action: event.action,
    method: event.method,
    status: event.status,
  }
}
