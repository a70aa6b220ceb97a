import { array, boolean, integer, optional, string, type, type Infer } from 'superstruct'
import { collector } from './collectors.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { list, paged, text } from './shapes.ts'
import { siteField } from './sites.ts'

const gateway = type({
  ...collector.schema,
  /** Every address or range that the gateway claims, proven or not. */
  addresses: array(string()),
  /** Public addresses that count only once `name` has been asked from them over TCP. */
  pending_proofs: array(type({ address: string(), name: string() })),
  /** Private and loopback addresses that count only once the server's operator grants them. */
  pending_grants: array(string()),
  /** Where to send queries. */
  resolver: type({ host: string(), port: integer() }),
  /** Which ways in this server has for roaming devices. */
  encrypted: type({ https: boolean(), tls: boolean() }),
})

export type Gateway = Infer<typeof gateway>

// Wider than the rules allow, so that a slip gets the rule's own message.
const name = text(1000)
const addresses = list(text(1000), 1000)
/** With it, `addresses` may be empty: the gateway then answers only its roaming devices. */
const roaming = optional(boolean())

export const listGateways = endpoint({
  method: 'GET',
  path: '/companies/:companyId/gateways',
  /** `size` is another name for `items`. */
  query: type({ ...pageFields, size: pageFields.items }),
  reply: paged(gateway),
})

/** Sent again with the same name and addresses, it gives the gateway that it made before. */
export const createGateway = endpoint({
  method: 'POST',
  path: '/companies/:companyId/gateways',
  body: type({ gateway: type({ name, addresses, roaming, ...siteField }) }),
  reply: gateway,
})

export const getGateway = endpoint({
  method: 'GET',
  path: '/companies/:companyId/gateways/:gatewayUuid',
  reply: gateway,
})

export const updateGateway = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/gateways/:gatewayUuid',
  body: type({ gateway: type({ name: optional(name), addresses: optional(addresses), roaming }) }),
  reply: gateway,
})

/** Retires it: its addresses are free again, its devices are revoked, and what it recorded stays. */
export const deleteGateway = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/gateways/:gatewayUuid',
})
