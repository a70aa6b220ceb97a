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
import { DATE_ORDERS } from '../rules/date-order.ts'
import { CONTACT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { paged, text, wholeNumber } from './shapes.ts'

export const UPLOAD_KINDS = ['log', 'indicators'] as const

export type UploadKind = (typeof UPLOAD_KINDS)[number]

export const MAX_UPLOAD_BYTES: Record<UploadKind, number> = {
  log: 4 * 1024 ** 3,
  indicators: 256 * 1024 ** 2,
}

const result = type({
  format: nullable(string()),
  /** Of a log. */
  events: integer(),
  /** Of an indicator list. */
  indicators: integer(),
  /** Contacts with a threat: in this log, or found by this list in what was already stored. */
  matches: integer(),
  /** Lines that are in order but hold no event or indicator. */
  skipped: integer(),
  rejected: integer(),
  /** The first few. */
  rejections: array(type({ line: integer(), reason: string() })),
  first_event_at: nullable(string()),
  last_event_at: nullable(string()),
})

const upload = type({
  id: string(),
  name: string(),
  kind: enums(UPLOAD_KINDS),
  size: integer(),
  status: enums(['receiving', 'reading', 'done', 'failed']),
  /** Each runs from 0 to `size`, one after the other. The live topic `uploads` tells of changes. */
  bytes_received: integer(),
  bytes_read: integer(),
  created_at: string(),
  /** Set when done. */
  result: nullable(result),
  /** The name of an earlier upload of the same bytes. This one then added nothing. */
  duplicate_of: nullable(string()),
  /** Why it failed. */
  error: nullable(string()),
  /** It failed only for want of `date_order`: send the file again with one. */
  needs_date_order: boolean(),
})

export type Upload = Infer<typeof upload>
export type UploadResult = Infer<typeof result>

export const createUpload = endpoint({
  method: 'POST',
  path: '/companies/:companyId/uploads',
  body: type({
    upload: type({
      name: text(255),
      size: wholeNumber(0, Number.MAX_SAFE_INTEGER),
      kind: enums(UPLOAD_KINDS),
      /** For a log whose times name no zone. The company's by default. */
      time_zone: optional(text(64)),
      /** For a log whose dates, such as 03/04/2025, do not show which part is the day. */
      date_order: optional(enums(DATE_ORDERS)),
      /** For indicators that name no type. Malware by default. */
      threat_type: optional(enums(CONTACT_TYPES)),
    }),
  }),
  reply: upload,
})

/** Answers once the file has been read, with the upload done or failed. */
export const sendUpload = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/uploads/:uuid/content',
  file: true,
  reply: upload,
})

export const getUpload = endpoint({
  method: 'GET',
  path: '/companies/:companyId/uploads/:uuid',
  reply: upload,
})

/** Newest first. */
export const listUploads = endpoint({
  method: 'GET',
  path: '/companies/:companyId/uploads',
  query: type(pageFields),
  reply: paged(upload),
})

/** Removes the upload and all that came of it. */
export const deleteUpload = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/uploads/:uuid',
})
