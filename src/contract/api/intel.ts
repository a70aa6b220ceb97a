import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { CONTACT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { instant, paged, text } from './shapes.ts'

const kind = enums(['domain', 'ip', 'cidr', 'url'])
/** A domain, address, network or URL, which may be defanged. */
const written = text(4096)
const filter = type({ ...pageFields, search: optional(text(2048)) })

const source = type({
  id: string(),
  name: string(),
  origin: enums(['entered', 'upload', 'own_feed', 'public_feed']),
  /** The name of the provider from which it is inherited. `origin` is then as the provider has it. */
  provider: optional(string()),
  /** Those that have not expired. */
  indicators: integer(),
  expired: integer(),
  created_at: string(),
})

const indicator = type({
  value: string(),
  kind,
  threat_type: string(),
  expires_at: nullable(string()),
  expired: boolean(),
  /** Empty unless an address is listed on some ports only. */
  ports: array(integer()),
  /** Set if the allow-list covers it, so that it matches nothing. */
  allowed: optional(boolean()),
})

const preview = type({
  /** Repeats included. */
  indicators: integer(),
  /** The first hundred. */
  understood: array(indicator),
  skipped: array(type({ reason: string(), count: integer() })),
  rejected: integer(),
  /** The first hundred lines with something skipped or rejected. `file` is an archive's. */
  left_out: array(
    type({ file: nullable(string()), line: integer(), text: string(), reason: string() }),
  ),
})

export const MAX_PASTED_LENGTH = 250_000
export const MAX_PREVIEW_BYTES = 32 * 2 ** 20

const allowed = type({
  id: string(),
  value: string(),
  kind,
  note: string(),
  created_by: string(),
  created_at: string(),
})

export type IntelSource = Infer<typeof source>
export type OwnIndicator = Infer<typeof indicator>
export type ListPreview = Infer<typeof preview>
export type AllowedEntry = Infer<typeof allowed>

/** The lists that match for the company, oldest first. */
export const listIntelSources = endpoint({
  method: 'GET',
  path: '/companies/:companyId/intel/sources',
  query: type(pageFields),
  reply: paged(source),
})

/** Those entered one by one, by value. */
export const listOwnIndicators = endpoint({
  method: 'GET',
  path: '/companies/:companyId/intel/indicators',
  query: filter,
  reply: paged(indicator),
})

/** Adding a value again changes its type and expiry. The past is matched in the background. */
export const addOwnIndicator = endpoint({
  method: 'POST',
  path: '/companies/:companyId/intel/indicators',
  body: type({
    indicator: type({
      value: written,
      threat_type: enums(CONTACT_TYPES),
      expires_at: optional(nullable(instant())),
    }),
  }),
  reply: indicator,
})

/** How a list file or pasted text would be read. Nothing is stored. */
export const previewList = endpoint({
  method: 'POST',
  path: '/companies/:companyId/intel/preview',
  query: type({ threat_type: optional(enums(CONTACT_TYPES)) }),
  file: true,
  reply: preview,
})

/** Enters every indicator of a text, or none. The type and expiry are for those that name none. */
export const pasteIndicators = endpoint({
  method: 'POST',
  path: '/companies/:companyId/intel/indicators/paste',
  body: type({
    text: text(MAX_PASTED_LENGTH),
    threat_type: enums(CONTACT_TYPES),
    expires_at: optional(nullable(instant())),
  }),
  /** `allowed` counts those of them that the allow-list covers. */
  reply: type({ indicators: integer(), allowed: optional(integer()) }),
})

/** What it has found stays. */
export const removeOwnIndicator = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/intel/indicators',
  query: type({ value: written }),
})

/** Newest first. */
export const listAllowed = endpoint({
  method: 'GET',
  path: '/companies/:companyId/intel/allow-list',
  query: filter,
  reply: paged(allowed),
})

export const addAllowed = endpoint({
  method: 'POST',
  path: '/companies/:companyId/intel/allow-list',
  body: type({ entry: type({ value: written, note: optional(text(500)) }) }),
  reply: type({ entry: allowed, closed_incidents: integer() }),
})

export const removeAllowed = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/intel/allow-list/:entryUuid',
})
