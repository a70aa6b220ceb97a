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
import { HISTORY_ACTIONS } from '../rules/incidents.ts'
import { THREAT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { incident, incidentEndpoint, MAX_NOTE_LENGTH } from './incidents.ts'
import { pageFields } from './paging.ts'
import { dictionary, paged, text } from './shapes.ts'

const evidence = type({
  kind: string(),
  threat_type: enums(THREAT_TYPES),
  /** Why the finding was made, in the caller's language. */
  reason: string(),
  /** A detector's, from 0 to 100. Null for a listed indicator, and for a finding of version 0.1.0. */
  score: nullable(integer()),
  /** What makes up the score. Negative points speak against. Empty without endpoint detail. */
  reasons: array(type({ points: integer(), text: string() })),
  facts: dictionary(unknown()),
  at: string(),
  machine_id: nullable(string()),
  client: nullable(string()),
  client_name: nullable(string()),
  /** Null where the company has one site. */
  site_name: nullable(string()),
  destination: nullable(string()),
  confirmed: boolean(),
  found_afterwards: boolean(),
})

/** What one list says of the adversary. */
const listing = type({
  list: string(),
  malware_family: nullable(string()),
  /** From 0 to 100. */
  confidence: nullable(number()),
  first_seen: nullable(string()),
  last_seen: nullable(string()),
  /** A web page about it. */
  reference: nullable(string()),
})

const threat = type({
  /** What this kind of threat is, in the caller's language. */
  description: string(),
  /** Of MITRE ATT&CK. */
  techniques: array(type({ id: string(), name: string(), url: string() })),
  listings: array(listing),
})

const historyEntry = type({
  id: integer(),
  at: string(),
  action: enums(HISTORY_ACTIONS),
  /** Null where Sonde did it. */
  actor: nullable(string()),
  /** The comment, the reason or the new assignee. */
  text: nullable(string()),
})

const detail = type({
  incident,
  threat,
  /** The latest finding of each kind, source and endpoint. */
  evidence: array(evidence),
  /** From the first contact to the last; `datetime` is a bucket's first instant. */
  timeline: array(type({ datetime: string(), count: integer() })),
  /** The most urgent first, in the caller's language. */
  next_steps: array(string()),
})

export type IncidentDetail = Infer<typeof detail>
export type IncidentEvidence = Infer<typeof evidence>
export type IncidentThreat = Infer<typeof threat>
export type IncidentListing = Infer<typeof listing>
export type IncidentHistoryEntry = Infer<typeof historyEntry>

export const getIncident = endpoint({
  method: 'GET',
  path: '/companies/:companyId/incidents/:incidentUuid',
  query: type({ timezone: optional(text(64)) }),
  reply: detail,
})

export const listIncidentEndpoints = endpoint({
  method: 'GET',
  path: '/companies/:companyId/incidents/:incidentUuid/endpoints',
  query: type(pageFields),
  reply: paged(incidentEndpoint),
})

/** Comments and changes of state, newest first. */
export const listIncidentHistory = endpoint({
  method: 'GET',
  path: '/companies/:companyId/incidents/:incidentUuid/history',
  query: type(pageFields),
  reply: paged(historyEntry),
})

export const commentOnIncident = endpoint({
  method: 'POST',
  path: '/companies/:companyId/incidents/:incidentUuid/comments',
  body: type({ text: text(MAX_NOTE_LENGTH) }),
  reply: historyEntry,
})
