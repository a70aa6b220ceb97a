import { integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { paged, text } from './shapes.ts'

const roamingDevice = type({
  /** A uuid. */
  id: string(),
  /** Its queries belong to the machine of this name. */
  name: string(),
  created_at: string(),
  /** Its last query, to the minute. Null until it has used its present secret. */
  last_seen_at: nullable(string()),
})

const roamingSetup = type({
  ...roamingDevice.schema,
  /** For DNS over HTTPS, with the secret in it. Null if the server's public URL is not HTTPS. */
  https_url: nullable(string()),
  /** For DNS over TLS, with the secret in the host. Null if the server has no valid certificate. */
  tls: nullable(type({ host: string(), port: integer() })),
})

export type RoamingDevice = Infer<typeof roamingDevice>
export type RoamingSetup = Infer<typeof roamingSetup>

/** Newest first. */
export const listRoamingDevices = endpoint({
  method: 'GET',
  path: '/companies/:companyId/gateways/:gatewayUuid/devices',
  query: type({ ...pageFields, search: optional(text(200)) }),
  reply: paged(roamingDevice),
})

export const createRoamingDevice = endpoint({
  method: 'POST',
  path: '/companies/:companyId/gateways/:gatewayUuid/devices',
  body: type({ device: type({ name: text(1000) }) }),
  reply: roamingSetup,
})

/** Whoever reads it holds the secret, which is replaced when they lose their access. */
export const getRoamingSetup = endpoint({
  method: 'GET',
  path: '/companies/:companyId/gateways/:gatewayUuid/devices/:deviceUuid/secret',
  reply: roamingSetup,
})

/** The earlier secret stops working at once, on open connections too. */
export const rotateRoamingSecret = endpoint({
  method: 'POST',
  path: '/companies/:companyId/gateways/:gatewayUuid/devices/:deviceUuid/secret',
  reply: roamingSetup,
})

/** Revokes its secret. What it recorded stays. */
export const deleteRoamingDevice = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/gateways/:gatewayUuid/devices/:deviceUuid',
})
