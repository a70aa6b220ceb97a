import { integer, nullable, optional, string, type, unknown, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { dictionary, paged, text } from './shapes.ts'

const auditEntry = type({
  id: integer(),
  created_at: string(),
  /** Stable, in snake_case. */
  action: string(),
  /** A user's address, a technician's name, or `operator`. */
  actor: string(),
  /** The MSP's name, when the actor came from one. */
  actor_company: nullable(string()),
  address: nullable(string()),
  details: dictionary(unknown()),
})

export type AuditEntry = Infer<typeof auditEntry>

/** More ways to match, for a client that shows names of its own. Lists are joined by commas. */
const alternatives = type({
  or_actions: optional(text(8000)),
  or_actor: optional(text(255)),
  /** Each is a detail's name, or `name=value`. */
  or_details: optional(text(4000)),
  /** What the value of a detail that is listed by name alone must begin with. */
  detail_prefix: optional(text(255)),
})

export type AuditAlternatives = Infer<typeof alternatives>

/** Newest first. `search` is looked for in the actor, the action, the address and the details. */
export const listAuditEntries = endpoint({
  method: 'GET',
  path: '/companies/:companyId/audit_log',
  query: type({ ...pageFields, search: optional(text(255)), ...alternatives.schema }),
  reply: paged(auditEntry),
})
