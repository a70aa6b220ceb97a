import * as wire from '../../../../src/contract/api/appliance-link.ts'
import {
  MAX_BATCH_EVENTS,
  type ApplianceBatch,
} from '../../../../src/contract/api/appliance-link.ts'
import type { Shape } from '../../../../src/contract/api/endpoint.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { DATA_SOURCES } from '../../../../src/contract/rules/data-sources.ts'
import { CONNECTION_OUTCOMES, type NetworkEvent } from '../../parsing/events/event.ts'
import type { Lease } from '../../parsing/events/lease.ts'
import { canonicalMac } from '../../parsing/events/mac.ts'
import { isObject } from '../../parsing/files/is-object.ts'
import { countReasonById, type ReasonCount } from '../../parsing/files/reason-counts.ts'
import { CollectorGone } from '../../pipeline/batch/claim-batch.ts'
import { ingest, type Batch } from '../../pipeline/batch/pipeline.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkInput } from '../../platform/http/input.ts'
import { refuseKey } from '../../tenancy/access/refuse-key.ts'
import { WRONG_KEY, type Admitted } from '../../traffic/collectors/admit-appliance.ts'
import { NETFLOW_IS_PAID } from '../../traffic/collectors/netflow.ts'
import { KEPT_LINES } from '../../traffic/diagnostics/diagnostics.ts'
import { checkItems, readJson } from '../collector-api/read-json.ts'
import { readSentLease } from './read-lease.ts'

const MAX_MESSAGE_DEPTH = 3
const MAX_MESSAGE_VALUES = 10

const isText = (value: unknown): boolean => typeof value === 'string'

const FIELDS: Record<keyof NetworkEvent, (value: unknown) => boolean> = {
  time: Number.isFinite,
  source: (value) => DATA_SOURCES.some((source) => source === value),
  client: isText,
  destination: isText,
  clientName: isText,
  queryType: isText,
  responseCode: isText,
  answers: (value) => Array.isArray(value) && value.every(isText),
  destinationAddress: isText,
  destinationPort: Number.isInteger,
  protocol: isText,
  action: (value) => value === 'allowed' || value === 'blocked',
  url: isText,
  method: isText,
  status: Number.isInteger,
  bytes: Number.isFinite,
  bytesSent: Number.isFinite,
  bytesReceived: Number.isFinite,
  duration: Number.isFinite,
  outcome: (value) => CONNECTION_OUTCOMES.some((outcome) => outcome === value),
  clientMac: (value) => typeof value === 'string' && canonicalMac(value) === value,
  user: isText,
  inbound: (value) => typeof value === 'boolean',
  inboundInferred: (value) => typeof value === 'boolean',
}
const CHECKS = new Map(Object.entries(FIELDS))
const REQUIRED = ['time', 'source', 'client', 'destination']

/** Fields that only a newer appliance knows are left out. */
function readEvent(item: unknown): NetworkEvent | undefined {
  if (!isObject(item)) return undefined
  const event: Record<string, unknown> = {}
  for (const field in item) {
    const check = CHECKS.get(field)
    if (!check || item[field] === null) continue
    if (!check(item[field])) return undefined
    event[field] = item[field]
  }
  return REQUIRED.every((field) => field in event) ? (event as unknown as NetworkEvent) : undefined
}

function readReason(reason: unknown, depth = 0): Message | string {
  if (typeof reason === 'string') return reason
  if (!isObject(reason) || typeof reason.id !== 'string' || depth > MAX_MESSAGE_DEPTH) return ''
  const values = Object.entries(isObject(reason.values) ? reason.values : {})
    .filter(([name]) => /^\w{1,50}$/.test(name))
    .slice(0, MAX_MESSAGE_VALUES)
    .map(([name, value]): [string, Message | string | number] => [
      name,
      typeof value === 'number' ? value : readReason(value, depth + 1),
    ])
  return { id: reason.id, values: Object.fromEntries(values) }
}

function readCounts(counts: ApplianceBatch['skipped'] = []): ReasonCount[] {
  return counts.map(({ reason: sent, count }) => {
    const reason = readReason(sent)
    return { reason: typeof reason === 'string' ? msg('{reason}', { reason }) : reason, count }
  })
}

type Screened = Required<
  Pick<Batch, 'events' | 'ends' | 'leases' | 'rejected' | 'rejections' | 'rejectedBy' | 'skipped'>
>

/** Sets aside what cannot be taken, so that one event never holds up an appliance's spool. */
function screenBatch(batch: ApplianceBatch, allowsNetflow: boolean): Screened {
  const events: NetworkEvent[] = []
  const refused: { item: unknown; reason: Message }[] = []
  for (const item of checkItems(batch.events, MAX_BATCH_EVENTS)) {
    const event = readEvent(item)
    if (!event) refused.push({ item, reason: msg('The appliance sent a malformed event') })
    else if (event.source !== 'netflow' || allowsNetflow) events.push(event)
    else refused.push({ item, reason: NETFLOW_IS_PAID })
  }
  const ends: NetworkEvent[] = []
  for (const item of checkItems(batch.ends ?? [], MAX_BATCH_EVENTS)) {
    const end = readEvent(item)
    if (end) ends.push(end)
    else refused.push({ item, reason: msg('The appliance sent a malformed event') })
  }
  const leases: Lease[] = []
  for (const item of checkItems(batch.leases ?? [], MAX_BATCH_EVENTS)) {
    const lease = readSentLease(item)
    if (lease) leases.push(lease)
    else refused.push({ item, reason: msg('The appliance sent a malformed lease') })
  }
  const theirs = (batch.rejections ?? []).slice(-KEPT_LINES)
  const rejectedBy = readCounts(batch.rejected_by)
  for (const { reason } of refused) countReasonById(rejectedBy, reason)
  return {
    events,
    ends,
    leases,
    skipped: readCounts(batch.skipped),
    rejectedBy,
    rejected: (batch.rejected ?? 0) + refused.length,
    rejections: [
      ...theirs.map(({ text, reason }) => ({ text, reason: readReason(reason) })),
      ...refused
        .slice(-KEPT_LINES)
        .map(({ item, reason }) => ({ text: JSON.stringify(item), reason })),
    ],
  }
}

export async function storeBatch(
  call: Call,
  { companyId, configuration }: Admitted,
): Promise<{ events: number; rejected: number; duplicate: boolean }> {
  const json = await readJson(call, companyId, wire.MAX_BATCH_BYTES)
  const batch = checkInput(wire.applianceBatch as Shape<unknown>, json) as wire.ApplianceBatch
  const screened = screenBatch(batch, configuration.netflow)
  try {
    const { events, duplicate } = await ingest(call.services, {
      ...screened,
      companyId,
      collectorId: configuration.id,
      batchId: batch.id,
      format: batch.format,
      dropped: batch.dropped,
      receivedAt: batch.received_at,
    })
    const rejected = duplicate ? 0 : screened.rejected + screened.events.length - events
    return { events, rejected, duplicate }
  } catch (error) {
    if (error instanceof CollectorGone) return refuseKey(call, 'invalid_key', WRONG_KEY)
    throw error
  }
}
