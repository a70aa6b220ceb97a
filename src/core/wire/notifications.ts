import { boolean, enums, integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { CONTACT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { list, paged, text } from './shapes.ts'

/** One for each adversary, however many contacts it has had. */
const notification = type({
  id: string(),
  threat_type: enums(CONTACT_TYPES),
  /** The value of the indicator that matched. */
  adversary: string(),
  /** These four describe the latest contact. */
  destination: string(),
  client: string(),
  client_name: nullable(string()),
  contacted_at: string(),
  contacts: integer(),
  /** How many machines made them. */
  clients: integer(),
  /** When Sonde raised it, which orders the list. A repeated test name raises it again. */
  notified_at: string(),
  test: boolean(),
  sample: boolean(),
  /** The indicator arrived after the contacts did. */
  found_afterwards: boolean(),
  read: boolean(),
})

export type ThreatNotification = Infer<typeof notification>

/** Newest first. With `state=unread`, the pagination's `count` is the number of unread ones. */
export const listNotifications = endpoint({
  method: 'GET',
  path: '/companies/:companyId/notifications',
  query: type({ ...pageFields, state: optional(enums(['read', 'unread'])) }),
  reply: paged(notification),
})

/** Sets the read state of the given notifications, or of all when `ids` is left out. */
export const markNotifications = endpoint({
  method: 'PATCH',
  path: '/companies/:companyId/notifications',
  body: type({ ids: optional(list(text(36), 500)), read: boolean() }),
  reply: type({ unread: integer() }),
})
