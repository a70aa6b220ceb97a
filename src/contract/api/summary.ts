import {
  array,
  boolean,
  enums,
  nullable,
  number,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { SEVERITIES } from '../rules/incidents.ts'
import { THREAT_TYPES } from '../rules/threats.ts'
import { coverage } from './coverage.ts'
import { endpoint } from './endpoint.ts'
import { machineMention } from './incidents.ts'
import { dictionary, instant, list, text } from './shapes.ts'

export const TOP_ROWS = 5

const counts = dictionary(number())

const totals = type({
  events: number(),
  threat_contacts: number(),
  affected_endpoints: number(),
})

/** A machine with open incidents, or an open incident whose machine is not known or not shown. */
const concern = type({
  machine: nullable(type(machineMention)),
  open_incidents: number(),
  /** Of its most severe open incident, as are the next four. Of equals, the latest counts. */
  incident_id: string(),
  adversary: string(),
  threat_type: enums(THREAT_TYPES),
  severity: enums(SEVERITIES),
  sample: boolean(),
  /** The latest contact in any of them. */
  last_contact_at: string(),
})

const summary = type({
  totals,
  /** The period before, cut to the length of this one that has passed. */
  previous: totals,
  /** By threat type, as the activity call counts them. */
  contacts: counts,
  /** Those active in the period, in any state, as the incident list finds them. */
  incidents: type({ total: number(), severities: counts, types: counts }),
  open_incidents: type({ total: number(), severities: counts, outside_period: number() }),
  /** Of any date. `outside_labels` are those that the label filter leaves out. */
  all_open_incidents: type({ total: number(), severities: counts, outside_labels: number() }),
  /** Of any date, the gravest first. `machines` counts all that have an open incident, or is null. */
  attention: type({ machines: nullable(number()), first: array(concern) }),
  /** Null on a tier without endpoint detail. */
  top_endpoints: nullable(array(type({ ...machineMention, contacts: number() }))),
  top_adversaries: array(
    type({ incident_id: string(), adversary: string(), threat_type: string(), contacts: number() }),
  ),
  /** Of the whole company, whatever the range and labels. Null while nothing has arrived. */
  latest_event_at: nullable(string()),
  /** Where the collector or upload with that event, and those that overlap it, begin. */
  latest_data_from: nullable(string()),
  /** Of the whole company, whatever the labels. Finding nothing is good news only with no gaps. */
  coverage,
})

export const getSummary = endpoint({
  method: 'POST',
  path: '/data-api/companies/:companyUuid/summary',
  body: type({ from: instant(), to: instant(), labels: optional(nullable(list(text(64), 100))) }),
  reply: summary,
})

export type Summary = Infer<typeof summary>
export type Concern = Infer<typeof concern>
export type SummaryTotals = Infer<typeof totals>
