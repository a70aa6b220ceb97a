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
import { endpoint } from './endpoint.ts'
import { MAX_PASTED_LENGTH } from './intel.ts'
import { pageFields } from './paging.ts'
import { list, paged, text, wholeNumber } from './shapes.ts'

export const MAX_PREVIEWED_CUSTOMERS = 25
export const MAX_REASON_LENGTH = 500

/** `indicators` are those entered one by one, and a `list` is an uploaded file. */
const kind = enums(['feed', 'indicators', 'list', 'allowed', 'autopilot'])
const party = type({ id: integer(), uuid: string(), name: string() })
const exception = type({ reason: string(), created_by: string(), created_at: string() })

const part = {
  kind,
  /** A source's or an allowed entry's id, or `autopilot`. */
  id: string(),
  /** A source's name, or the allowed destination. */
  name: string(),
}

const inherited = type({ ...part, provider: party, exception: nullable(exception) })
const customerException = type({ ...part, customer: party, exception })

const providerPolicy = type({ shared: boolean(), autopilot: boolean() })

const companyPolicy = type({
  /** Customers inherit this company's lists, so only a customer manager can change them. */
  inherited_by_customers: boolean(),
  /** What its providers offer it, exceptions included. */
  offered: array(kind),
  inherits_feed: boolean(),
})

const match = type({
  indicator: string(),
  events: integer(),
  /** Counted by address. Null where the customer's plan does not name machines. */
  machines: nullable(integer()),
  /** The addresses of the first five. */
  addresses: array(string()),
  last_seen_at: string(),
  /** Whether the customer's Autopilot would block any of that traffic from now on. */
  blocked: boolean(),
})

const impact = type({
  customer: party,
  /** False while the policy is not shared, or the customer has made an exception of the indicators. */
  applies: boolean(),
  /** Whether the customer's plan opens incidents for past traffic. */
  matches_past: boolean(),
  events: integer(),
  /** How many of the indicators match. */
  indicators: integer(),
  /** The search stopped at its limit, so the figures are lower bounds. */
  partial: boolean(),
  /** The twenty with the most events. */
  matches: array(match),
})

export type PolicyKind = Infer<typeof kind>
export type Inherited = Infer<typeof inherited>
export type CustomerException = Infer<typeof customerException>
export type ProviderPolicy = Infer<typeof providerPolicy>
export type CompanyPolicy = Infer<typeof companyPolicy>
export type ImpactMatch = Infer<typeof match>
export type Impact = Infer<typeof impact>

export const getProviderPolicy = endpoint({
  method: 'GET',
  path: '/provider_policy',
  reply: providerPolicy,
})

/** A field that is left out stays as it is. */
export const setProviderPolicy = endpoint({
  method: 'PUT',
  path: '/provider_policy',
  body: type({ shared: optional(boolean()), autopilot: optional(boolean()) }),
  reply: providerPolicy,
})

/** Of the customers that the caller reaches, newest first. */
export const listPolicyExceptions = endpoint({
  method: 'GET',
  path: '/provider_policy/exceptions',
  query: type(pageFields),
  reply: paged(customerException),
})

/**
 * What one `value`, or the indicators of a `text`, match in the stored events of a page of
 * customers, by name. Nothing is stored.
 */
export const previewImpact = endpoint({
  method: 'POST',
  path: '/provider_policy/preview',
  query: type({ page: pageFields.page, items: optional(wholeNumber(1, MAX_PREVIEWED_CUSTOMERS)) }),
  body: type({ value: optional(text(4096)), text: optional(text(MAX_PASTED_LENGTH)) }),
  reply: paged(impact),
})

export const getCompanyPolicy = endpoint({
  method: 'GET',
  path: '/companies/:companyId/policy',
  reply: companyPolicy,
})

/** What the company's providers offer it, with its exceptions first. */
export const listInherited = endpoint({
  method: 'GET',
  path: '/companies/:companyId/policy/inherited',
  query: type({ ...pageFields, kinds: optional(list(kind, 10)), search: optional(text(2048)) }),
  reply: paged(inherited),
})

/** `part` is the `id` of something inherited. An exception that exists stays as it is. */
export const addPolicyException = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/policy/exceptions/:provider/:part',
  body: type({ reason: optional(text(MAX_REASON_LENGTH)) }),
})

export const removePolicyException = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/policy/exceptions/:provider/:part',
})
