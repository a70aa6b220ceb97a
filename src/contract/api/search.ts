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
  type Infer,
} from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { instant, paged, text } from './shapes.ts'

const term = optional(text(255))
const longTerm = optional(text(4096))

/** An event must match every term that is given. Letter case does not matter. */
const terms = {
  /** An address, a network or a machine's name. */
  client: term,
  /**
   * A domain with its subdomains, or an address or network with the names that resolved to it.
   * Of a URL, the host is taken.
   */
  destination: longTerm,
  /** As `destination`, and a domain is also found in a DNS answer, as an indicator finds it. */
  adversary: longTerm,
  /** This very destination, without its subdomains or the names that resolved to it. */
  exact_destination: longTerm,
  /** A domain, address or network in a DNS answer. */
  answer: longTerm,
  /** Text that the URL contains. */
  url: longTerm,
  /** `ana` also finds `CORP\ana` and `ana@corp.example`. */
  user: term,
  mac: term,

  // Ids. These terms and those below take several values, comma-separated.
  machine: term,
  site: longTerm,
  collector: longTerm,
  labels: longTerm,

  source: term,
  /** `outbound` or `inbound`. */
  direction: term,
  protocol: term,
  query_type: term,
  response_code: term,
  method: term,
  action: term,
  outcome: term,

  // A number, or a range such as `400-499`, `1000-` or `-60`.
  port: term,
  status: term,
  bytes: term,
  bytes_sent: term,
  bytes_received: term,
  duration: term,
}

export type TermName = keyof typeof terms
export type SearchTerms = Partial<Record<TermName, string>>
export const TERM_NAMES = Object.keys(terms) as TermName[]

const searchFields = { from: instant(), to: instant(), ...terms }

export const EVENT_ORDERS = ['newest', 'oldest'] as const
export type EventOrder = (typeof EVENT_ORDERS)[number]
const order = optional(enums(EVENT_ORDERS))

/** One machine's traffic to one destination, from one address. */
const pair = type({
  /** Null on a tier without endpoint detail, where a row sums all clients. */
  client: nullable(string()),
  client_name: nullable(string()),
  machine_id: nullable(string()),
  site_name: nullable(string()),
  clients: integer(),
  destination: string(),
  /** Without endpoint detail: the destination is one of the company's machines, and is not named. */
  destination_withheld: optional(boolean()),
  events: integer(),
  first_at: string(),
  last_at: string(),
  threat_types: array(string()),
})

export type SearchRow = Infer<typeof pair>

/** Latest first. It needs a term, and leaves out inbound events unless `direction` asks for them. */
export const searchTraffic = endpoint({
  method: 'GET',
  path: '/companies/:companyId/search',
  query: type({ ...pageFields, ...searchFields }),
  reply: paged(pair),
})

/** What its log did not give is left out. */
const event = type({
  time: string(),
  /** Above 1 for traffic that version 0.1.0 summed, which lasted until `last_time`. */
  count: integer(),
  last_time: optional(string()),
  /** Null for an inbound event, whose client is an outsider. */
  machine_id: nullable(string()),
  /** Null where the log named the machine and gave no address. */
  client: nullable(string()),
  client_name: nullable(string()),
  client_mac: optional(string()),
  user: optional(string()),
  site_id: nullable(string()),
  site_name: nullable(string()),
  collector_id: string(),
  collector_name: nullable(string()),
  /** Null where version 0.1.0 did not keep it. */
  source: nullable(string()),
  inbound: boolean(),
  destination: string(),
  destination_address: optional(string()),
  destination_port: optional(integer()),
  protocol: optional(string()),
  query_type: optional(string()),
  response_code: optional(string()),
  answers: optional(array(string())),
  url: optional(string()),
  method: optional(string()),
  status: optional(integer()),
  action: optional(string()),
  outcome: optional(string()),
  bytes: optional(number()),
  bytes_sent: optional(number()),
  bytes_received: optional(number()),
  /** In seconds. */
  duration: optional(number()),
  /** Of this client's contacts with this destination in the same quarter hour. */
  threat_types: array(string()),
})

export type FoundEvent = Infer<typeof event>

const eventPage = type({
  events: array(event),
  /** Cursors of the pages on either side. Events that arrive meanwhile do not shift them. */
  previous: nullable(string()),
  next: nullable(string()),
})

export type EventPage = Infer<typeof eventPage>

/** Newest first unless `order` says otherwise. It needs a tier with endpoint detail. */
export const searchEvents = endpoint({
  method: 'GET',
  path: '/companies/:companyId/search/events',
  query: type({
    ...searchFields,
    order,
    items: pageFields.items,
    /** A reply's `next` or `previous`. */
    cursor: optional(text(100)),
    /** Without a cursor: the page that has this moment in its middle. */
    around: optional(instant()),
  }),
  reply: eventPage,
})

export const exportEvents = endpoint({
  method: 'GET',
  path: '/companies/:companyId/search/export',
  query: type({ ...searchFields, order }),
  csv: true,
})
