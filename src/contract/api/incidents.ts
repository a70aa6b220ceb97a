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
import { INCIDENT_STATES, SEVERITIES } from '../rules/incidents.ts'
import { THREAT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { MAX_PAGE_SIZE, pageFields } from './paging.ts'
import { dictionary, instant, list, paged, text } from './shapes.ts'

export const MAX_NOTE_LENGTH = 4000

export const machineMention = {
  machine_id: string(),
  client: string(),
  /** The one that a person set, else the one that logs gave. */
  name: nullable(string()),
  /** Null where the company has one site. */
  site_name: nullable(string()),
  /** It is a resolver or a NAT device, so the real machine is behind it. */
  speaks_for_many: boolean(),
}

/** One for each machine. `client` is the address of its latest contact. */
export const incidentEndpoint = type({
  ...machineMention,
  /** The most relevant first. */
  labels: array(type({ id: string(), name: string(), relevance: integer() })),
  contacts: integer(),
  first_contact_at: string(),
  last_contact_at: string(),
})

export const incident = type({
  id: string(),
  adversary: string(),
  /** The most serious of `threat_types`. */
  threat_type: enums(THREAT_TYPES),
  threat_types: array(enums(THREAT_TYPES)),
  severity: enums(SEVERITIES),
  state: enums(INCIDENT_STATES),
  state_reason: nullable(string()),
  /** A person's address, or any name that a ticket system gave. */
  assignee: optional(nullable(string())),
  contacts: integer(),
  /** With `count_matching`: the contacts of the filter's range, types and endpoints. */
  matching_contacts: optional(integer()),
  /** With `count_matching`: how many machines made those contacts. */
  matching_endpoint_count: optional(integer()),
  /** With `count_matching`: those that made the most of them. Null as `endpoints` is. */
  matching_endpoints: optional(nullable(array(incidentEndpoint))),
  first_contact_at: string(),
  last_contact_at: string(),
  opened_at: string(),
  endpoint_count: integer(),
  /** Those with the most contacts. Null on a tier without endpoint detail. */
  endpoints: nullable(array(incidentEndpoint)),
  /** An indicator matched. False for a detector's finding. */
  confirmed: boolean(),
  found_afterwards: boolean(),
  test: boolean(),
  sample: boolean(),
  /** Set while it has no findings. It is then kept for its comments and history, and is never open. */
  findings_removed_at: optional(nullable(string())),
  /** True while it is closed and the allow-list covers it. It then counts in no period. */
  allowed: optional(boolean()),
  /** Machines that older evidence has added since it was closed. */
  unreviewed_endpoints: optional(integer()),
  /** Those that retention removed. They are not among `contacts`. */
  expired_contacts: optional(integer()),
})

/** An incident must pass each filter that is given, and any one value of a list. */
const filters = {
  states: optional(list(enums(INCIDENT_STATES), 20)),
  types: optional(list(enums(THREAT_TYPES), 20)),
  severities: optional(list(enums(SEVERITIES), 20)),
  labels: optional(nullable(list(text(64), 100))),
  /** None of its machines has one of these labels. */
  without_labels: optional(list(text(64), 100)),
  from: optional(instant()),
  to: optional(instant()),
  /** What must fall in the range: by default, any contact. `no_contact` selects the others. */
  range_of: optional(enums(['any_contact', 'first_contact', 'no_contact'])),
  /** An incident's id. */
  id: optional(text(255)),
  /** An address, a CIDR range or a part of a machine's name. */
  client: optional(text(255)),
  /** A machine's id. */
  machine: optional(text(255)),
  /** A part of the adversary, which may be defanged. */
  text: optional(text(800)),
}

const order = optional(enums(['last_contact', 'first_contact', 'severity', 'contacts']))
const selection = type({ ...filters, order })

export type Incident = Infer<typeof incident>
export type IncidentEndpoint = Infer<typeof incidentEndpoint>
export type IncidentSelection = Infer<typeof selection>

export const listIncidents = endpoint({
  method: 'POST',
  path: '/data-api/companies/:companyUuid/incidents',
  body: type({ ...filters, order, count_matching: optional(boolean()), ...pageFields }),
  reply: paged(incident),
})

export const countIncidents = endpoint({
  method: 'POST',
  path: '/data-api/companies/:companyUuid/incident-counts',
  body: type(filters),
  reply: type({
    total: integer(),
    states: dictionary(integer()),
    types: dictionary(integer()),
    severities: dictionary(integer()),
  }),
})

export const exportIncidents = endpoint({
  method: 'POST',
  path: '/data-api/companies/:companyUuid/incident-export',
  body: selection,
  reply: type({ file_name: string(), csv: string() }),
})

/** Give `state`, `assignee` or both. Muting needs a reason. */
export const incidentDecision = type({
  ids: list(text(36), MAX_PAGE_SIZE),
  state: optional(enums(INCIDENT_STATES)),
  reason: optional(text(MAX_NOTE_LENGTH)),
  /** Null for nobody. */
  assignee: optional(nullable(text(255))),
})

export type IncidentDecision = Infer<typeof incidentDecision>

export const setIncidentStates = endpoint({
  method: 'PATCH',
  path: '/companies/:companyId/incidents',
  body: incidentDecision,
  reply: type({ changed: integer() }),
})
