import { optional, type } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

const start = type({
  email: text(1000),
  /** The page that gets `auth_token`, or `so` with the status of a failure. */
  return_url: optional(text(4000)),
  /** A secret of the starting tab, without which the `auth_token` cannot be exchanged. */
  verifier: optional(text(200)),
  keep_login: optional(text(10)),
  /** A local path, given back as a parameter of the return URL. */
  referrer: optional(text(4000)),
})

/** Redirects to the identity provider of the address's domain. */
export const startSso = endpoint({
  method: 'POST',
  path: '/users/saml/sign_in',
  body: start,
})

/** The same, at the `redirect_url` that a password sign-in answers with. */
export const startRequiredSso = endpoint({
  method: 'POST',
  path: '/login',
  body: start,
})

export const consumeAssertion = endpoint({
  method: 'POST',
  path: '/saml/:tenant/acs',
  body: type({ SAMLResponse: optional(text(1_000_000)), RelayState: optional(text(4000)) }),
})

/** SAML metadata, as XML. `tenant` is the company's uuid. */
export const getSsoMetadata = endpoint({ method: 'GET', path: '/saml/:tenant/metadata' })

/** The redirect URI of OpenID Connect. */
export const consumeCode = endpoint({
  method: 'GET',
  path: '/oidc/:tenant/callback',
  query: type({ state: optional(text(4000)), code: optional(text(10_000)) }),
})

/** Where an identity provider's own list of applications leads. It redirects to the portal. */
export const initiateLogin = endpoint({
  method: 'GET',
  path: '/oidc/:tenant/login',
  query: type({ target_link_uri: optional(text(4000)) }),
})
