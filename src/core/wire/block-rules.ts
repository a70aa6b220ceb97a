import { array, enums, nullable, number, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'

const kind = enums(['domain', 'ip', 'cidr'])

const blockRules = type({
  /** The reply's ETag. */
  tag: string(),
  /** `values` has one indicator a line; `expires` is in milliseconds since 1970. */
  blocked: array(type({ kind, expires: nullable(number()), values: string() })),
  allowed: array(type({ kind, value: string() })),
})

export type BlockRules = Infer<typeof blockRules>

/** What an appliance's resolver blocks. Answers 304 to an `If-None-Match` of the current tag. */
export const getBlockRules = endpoint({
  method: 'GET',
  path: '/appliance/block_rules',
  reply: blockRules,
})
