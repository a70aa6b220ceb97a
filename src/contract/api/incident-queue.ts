import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  omit,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { HISTORY_ACTIONS, INCIDENT_STATES, SEVERITIES } from '../rules/incidents.ts'
import { THREAT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { incident, incidentDecision } from './incidents.ts'
import { pageFields } from './paging.ts'
import { list, paged, text, wholeNumber } from './shapes.ts'
import { companyReference } from './user.ts'

// These read and change the incidents of the caller's own company and of every customer in reach.

const owner = type({
  id: integer(),
  uuid: string(),
  name: string(),
  external_id: nullable(string()),
})

const queued = type({
  ...omit(incident, ['endpoints', 'matching_contacts']).schema,
  company: owner,
  /** The names or addresses of those with the most contacts. Null on a tier without that detail. */
  machines: nullable(array(string())),
  /** How many companies in reach have this adversary in an open incident. */
  companies_touched: integer(),
  /** The caller may change it. */
  writable: boolean(),
})

/** An incident must pass each filter that is given, and any one value of a list. */
const selection = type({
  ...pageFields,
  /** By default, the open ones. */
  states: optional(list(enums(INCIDENT_STATES), 20)),
  severities: optional(list(enums(SEVERITIES), 20)),
  types: optional(list(enums(THREAT_TYPES), 20)),
  companies: optional(list(companyReference, 100)),
  group_id: optional(wholeNumber(1, 2_147_483_647)),
  /** In any case. */
  assignee: optional(text(255)),
  assigned: optional(boolean()),
  /** A part of the adversary, which may be defanged, or of the company's name or external id. */
  text: optional(text(800)),
  /** The whole adversary. */
  adversary: optional(text(800)),
  /** Only those whose adversary touches several companies. */
  shared: optional(boolean()),
})

const change = type({
  /** Pass it as `cursor` to get what came after this change. */
  cursor: string(),
  at: string(),
  /** `updated`: its severity, type or machines changed, or its company became a customer. */
  change: enums([...HISTORY_ACTIONS, 'updated', 'removed']),
  /** Null where Sonde did it. */
  actor: nullable(string()),
  /** The caller made the change, so a ticket system need not apply it again. */
  own: boolean(),
  /** The comment, the reason or the new assignee. */
  text: nullable(string()),
  company: owner,
  incident_id: string(),
  /** As it is now. Null once it has been removed. */
  incident: nullable(queued),
})

export type QueuedIncident = Infer<typeof queued>
export type QueueSelection = Infer<typeof selection>
export type IncidentFeedEntry = Infer<typeof change>

/** Worst first: by severity, then the company's own before the sample's, then the latest contact. */
export const listIncidentQueue = endpoint({
  method: 'GET',
  path: '/incidents',
  query: selection,
  reply: paged(queued),
})

/** Nothing is changed unless the caller may change every one of them. */
export const changeIncidents = endpoint({
  method: 'PATCH',
  path: '/incidents',
  body: incidentDecision,
  reply: type({ changed: integer() }),
})

/** The caller, the people of their own company, and whoever has an open incident in reach. */
export const listAssignees = endpoint({
  method: 'GET',
  path: '/incident_assignees',
  reply: type({ me: string(), assignees: array(string()) }),
})

/** Oldest first. A cursor never expires. */
export const listIncidentChanges = endpoint({
  method: 'GET',
  path: '/incident_changes',
  query: type({
    /** Without it, from the first change. `now` skips all that has happened so far. */
    cursor: optional(text(20)),
    items: pageFields.items,
    /** Include the sample's incidents. */
    sample: optional(boolean()),
  }),
  reply: type({ changes: array(change), cursor: string(), has_more: boolean() }),
})
