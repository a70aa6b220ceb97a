import { boolean, enums, integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { coverage, GAP_KINDS } from './coverage.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { list, paged, text } from './shapes.ts'
import { company } from './user.ts'

const standing = type({
  company,
  external_id: nullable(string()),
  /** Open incidents of any age, by severity. */
  open: type({
    critical: integer(),
    high: integer(),
    medium: integer(),
    low: integer(),
    informational: integer(),
  }),
  /** Some of them come from the sample data. */
  sample: boolean(),
  /** `partial`: some collectors are silent. `waiting`: none has ever been heard from. */
  data: enums(['arriving', 'partial', 'silent', 'waiting']),
  /** Uploads and the sample are not counted. */
  last_seen_at: nullable(string()),
  /** The latest contact of an open incident. */
  last_threat_at: nullable(string()),
  /** Of the last seven days. */
  coverage,
})

/** `incidents`: those with one open. `gaps`: those whose `data` is not `arriving`. */
const shown = enums(['all', 'incidents', 'gaps'])

export type CustomersShown = Infer<typeof shown>
export type CustomerStanding = Infer<typeof standing>

/** Worst first: by open incidents from the highest severity down, then those that send no data. */
export const getCustomerOverview = endpoint({
  method: 'GET',
  path: '/customer_overview',
  query: type({ ...pageFields, search: optional(text(255)), show: optional(shown) }),
  reply: paged(standing),
})

const health = type({ company, external_id: nullable(string()), gaps: coverage.schema.gaps })

export type CustomerHealth = Infer<typeof health>

/** The customers with gaps in the last seven days, those with the gravest first. */
export const getCustomerHealth = endpoint({
  method: 'GET',
  path: '/customer_health',
  query: type({
    ...pageFields,
    search: optional(text(255)),
    /** Only gaps of these kinds. */
    kinds: optional(list(enums(GAP_KINDS), 50)),
  }),
  reply: paged(health),
})
