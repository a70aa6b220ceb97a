import { array, boolean, enums, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { instant, text } from './shapes.ts'

const identityProvider = type({
  protocol: enums(['saml', 'oidc']),
  /** With OpenID Connect, the issuer. */
  entity_id: string(),
  client_id: nullable(string()),
  sign_in_url: string(),
  certificates: array(type({ pem: string(), subject: string(), expires_at: instant() })),
  required: boolean(),
  /** Since the provider was last changed. */
  last_success_at: nullable(instant()),
  /** The latest attempt, if it was refused. */
  last_failure: nullable(type({ at: instant(), reason: string() })),
})

const domain = type({
  name: string(),
  verified: boolean(),
  /** The TXT record that proves it. */
  record: type({ name: string(), value: string() }),
})

const ssoSettings = type({
  service_provider: type({ entity_id: string(), acs_url: string(), metadata_url: string() }),
  /** What an OpenID Connect provider is told. */
  relying_party: type({ redirect_uri: string(), initiate_login_uri: string() }),
  identity_provider: nullable(identityProvider),
  domains: array(domain),
})

export type IdentityProvider = Infer<typeof identityProvider>
export type SsoDomain = Infer<typeof domain>
export type SsoSettings = Infer<typeof ssoSettings>

/** Either `metadata`, or the other three. `certificate` may hold several, in PEM. */
const providerInput = type({
  metadata: optional(text(500_000)),
  entity_id: optional(text(10_000)),
  sign_in_url: optional(text(10_000)),
  certificate: optional(text(100_000)),
})

export type ProviderInput = Infer<typeof providerInput>

export const getSsoSettings = endpoint({
  method: 'GET',
  path: '/companies/:companyId/sso',
  reply: ssoSettings,
})

export const requireSso = endpoint({
  method: 'PATCH',
  path: '/companies/:companyId/sso',
  body: type({ required: boolean() }),
  reply: ssoSettings,
})

export const saveIdentityProvider = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/sso/identity-provider',
  body: providerInput,
  reply: ssoSettings,
})

/** With no `client_secret`, the saved one is kept if the other two are unchanged. */
const openIdInput = type({
  issuer: text(10_000),
  client_id: text(10_000),
  client_secret: optional(text(10_000)),
})

export type OpenIdInput = Infer<typeof openIdInput>

/** Reads the issuer's discovery document, and replaces any provider of either protocol. */
export const saveOpenIdProvider = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/sso/openid-provider',
  body: openIdInput,
  reply: ssoSettings,
})

export const removeIdentityProvider = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/sso/identity-provider',
  reply: ssoSettings,
})

const namedDomain = type({ domain: text(1000) })

export const addSsoDomain = endpoint({
  method: 'POST',
  path: '/companies/:companyId/sso/domains',
  body: namedDomain,
  reply: ssoSettings,
})

/** Looks the domain's TXT record up. */
export const verifySsoDomain = endpoint({
  method: 'POST',
  path: '/companies/:companyId/sso/domains/verify',
  body: namedDomain,
  reply: ssoSettings,
})

/** The name is in the query, since it can be longer than a path parameter may be. */
export const removeSsoDomain = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/sso/domains',
  query: namedDomain,
  reply: ssoSettings,
})
