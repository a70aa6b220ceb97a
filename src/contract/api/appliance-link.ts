import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  number,
  optional,
  string,
  type,
  unknown,
  type Infer,
} from 'superstruct'
import { DATA_SOURCES } from '../rules/data-sources.ts'
import { endpoint } from './endpoint.ts'
import { list, text, wholeNumber } from './shapes.ts'

// The appliance's own calls. All but the activation take its key as their bearer token, and are
// refused with 401 `invalid_key` after a rotation or a delete.

export const MAX_BATCH_EVENTS = 50_000
/** Both as sent and unpacked. */
export const MAX_BATCH_BYTES = 32 * 1024 * 1024
export const MIN_KEY_LENGTH = 32

const count = wholeNumber(0, Number.MAX_SAFE_INTEGER)

const configuration = type({
  id: string(),
  name: string(),
  source: enums(DATA_SOURCES),
  category: string(),
  device: nullable(string()),
  time_zone: string(),
  /** Whether it should answer the network's DNS. */
  resolver: boolean(),
  /** Whether the plan includes NetFlow. Without it, flows in a batch are counted as rejected. */
  netflow: boolean(),
})

const heartbeat = type({
  version: text(100),
  hostname: optional(text(255)),
  /** The likeliest first. */
  addresses: list(text(100), 100),
  listeners: optional(list(type({ input: text(50), port: wholeNumber(0, 65_535) }), 100)),
  spool: type({ batches: count, bytes: count, limit_bytes: count }),
})

const reasonCounts = list(type({ reason: unknown(), count: wholeNumber(0, 1e12) }), 100)

/** What `sendBatch` carries, as JSON in gzip. */
export const applianceBatch = type({
  /** Unique for the appliance, and the same at each attempt. */
  id: text(200),
  /** Each as the server's `NetworkEvent`. One that is not is counted as rejected. */
  events: unknown(),
  /** Events of earlier batches again, with their connections' ends or their answers. They do not count. */
  ends: optional(array(unknown())),
  /** DHCP leases, each as the server's `Lease`. One that is not is counted as rejected. */
  leases: optional(array(unknown())),
  /** When the last event reached the appliance, in ms. Leave it out for an old file or capture. */
  received_at: optional(number()),
  /** The title of the detected format. */
  format: optional(text(200)),
  rejected: optional(wholeNumber(0, 1e9)),
  /** The last few, oldest first. `reason` is a `Message`, or plain text. */
  rejections: optional(list(type({ text: string(), reason: unknown() }), 1000)),
  /** `rejected`, by reason. */
  rejected_by: optional(reasonCounts),
  /** Records that give no event by design, by reason. */
  skipped: optional(reasonCounts),
  /** Events lost since the batch before, as to a full spool. */
  dropped: optional(wholeNumber(0, 1e12)),
})

export type ApplianceConfiguration = Infer<typeof configuration>
export type Heartbeat = Infer<typeof heartbeat>
export type ApplianceBatch = Infer<typeof applianceBatch>

/**
 * The appliance makes a random key and stores it before it calls. The code then works for that key
 * alone, so the call can be repeated when its reply is lost. Refused with 401 `invalid_code`.
 */
export const activateAppliance = endpoint({
  method: 'POST',
  path: '/appliance/activation',
  body: type({ code: text(200), key: text(200) }),
  reply: configuration,
})

export const getApplianceConfiguration = endpoint({
  method: 'GET',
  path: '/appliance/configuration',
  reply: configuration,
})

export const sendHeartbeat = endpoint({
  method: 'POST',
  path: '/appliance/heartbeat',
  body: heartbeat,
  reply: configuration,
})

/** Answered after the commit. A batch refused with 400 or 413 will never be taken. */
export const sendBatch = endpoint({
  method: 'POST',
  path: '/appliance/batches',
  file: true,
  reply: type({ events: integer(), rejected: integer(), duplicate: boolean() }),
})
