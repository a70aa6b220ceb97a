// Imported only when a company uses OpenID Connect.
import { createHmac } from 'node:crypto'
import * as client from 'openid-client'
import { guardedFetch } from '../../platform/outbound/guarded-fetch.ts'
import { OutboundFailure } from '../../platform/outbound/failure.ts'
import { unseal } from '../../platform/secrets/sealing.ts'
import { keys } from '../../platform/secrets/secret.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Fault } from './faults.ts'
import { emailOf } from './openid-claims.ts'
import type { OpenIdClient } from './tables.ts'

const CLOCK_SKEW_SECONDS = 120
const TIMEOUT_MS = 10_000

/** One request to an identity provider, and its answer. */
export interface Exchange {
  services: Services
  companyId: number
  openid: OpenIdClient
  redirectUri: string
  requestId: string
}

export const secretPurpose = (companyId: number): string => `client secret of ${companyId}`

/** An admin names the provider, and the provider its endpoints, so every call obeys the address rule. */
function fetchThroughRule(services: Services): client.CustomFetch {
  return async (url, { method, headers, body }) => {
    const reply = await guardedFetch(services, url, {
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
      timeoutMs: TIMEOUT_MS,
      isSecret: true,
      usesProxy: true,
    })
    const { status, headers: received } = reply
    const type = { 'content-type': received['content-type'] ?? '' }
    return new Response(reply.body.length > 0 ? reply.body.toString() : null, {
      status,
      headers: type,
    })
  }
}

/** The library wraps what its `fetch` throws. */
export function outboundFailureIn(error: unknown): OutboundFailure | undefined {
  if (error instanceof OutboundFailure) return error
  return error instanceof Error ? outboundFailureIn(error.cause) : undefined
}

/** Only an issuer on loopback is saved without TLS. */
function allowances(issuer: string): ((configuration: client.Configuration) => void)[] {
  return issuer.startsWith('http:') ? [client.allowInsecureRequests] : []
}

export async function discover(
  services: Services,
  issuer: string,
  clientId: string,
): Promise<client.ServerMetadata> {
  const options = { [client.customFetch]: fetchThroughRule(services), execute: allowances(issuer) }
  const found = await client.discovery(new URL(issuer), clientId, undefined, undefined, options)
  return found.serverMetadata()
}

function configure({ services, openid }: Exchange, secret?: string): client.Configuration {
  const { server, client_id } = openid
  const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post')
  const configuration = new client.Configuration(
    server,
    client_id,
    { [client.clockTolerance]: CLOCK_SKEW_SECONDS },
    takesPost ? client.ClientSecretPost(secret) : client.ClientSecretBasic(secret),
  )
  configuration[client.customFetch] = fetchThroughRule(services)
  for (const allow of allowances(server.issuer)) allow(configuration)
  // By default the library trusts the connection, and leaves the ID token's signature unchecked.
  client.enableNonRepudiationChecks(configuration)
  return configuration
}

/** A request's secrets follow from its id and the server's key, so none is stored. */
function secretOf({ services, requestId }: Exchange, use: 'nonce' | 'code verifier'): string {
  const key = services.use(keys)(`openid ${use}`)
  return createHmac('sha256', key).update(requestId).digest('base64url')
}

export async function requestUrl(exchange: Exchange, email?: string): Promise<string> {
  return client.buildAuthorizationUrl(configure(exchange), {
    redirect_uri: exchange.redirectUri,
    scope: 'openid email',
    state: exchange.requestId,
    nonce: secretOf(exchange, 'nonce'),
    code_challenge: await client.calculatePKCECodeChallenge(secretOf(exchange, 'code verifier')),
    code_challenge_method: 'S256',
    ...(email && { login_hint: email }),
  }).href
}

function faultOf(error: unknown): Fault {
  if (outboundFailureIn(error)) return 'unreachable'
  if (error instanceof client.AuthorizationResponseError) return 'denied'
  const isOfClient = error instanceof client.ResponseBodyError && error.error.endsWith('_client')
  return isOfClient ? 'client' : 'token'
}

/** Redeems the code in the callback's query. Gives the person's address, or what went wrong. */
export async function readResponse(
  exchange: Exchange,
  query: string,
): Promise<{ email: string } | { fault: Fault }> {
  const { services, companyId, openid, redirectUri, requestId } = exchange
  const secret = unseal(services, secretPurpose(companyId), openid.sealed_secret)
  if (!secret) return { fault: 'client' }
  const configuration = configure(exchange, secret)
  try {
    const tokens = await client.authorizationCodeGrant(configuration, new URL(query, redirectUri), {
      expectedState: requestId,
      expectedNonce: secretOf(exchange, 'nonce'),
      pkceCodeVerifier: secretOf(exchange, 'code verifier'),
    })
    const claims = tokens.claims()
    if (!claims) return { fault: 'token' }
    const asksFurther = claims.email === undefined && openid.server.userinfo_endpoint
    const further = asksFurther
      ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
      : {}
    return emailOf(openid.server.issuer, { ...claims, ...further })
  } catch (error) {
    return { fault: faultOf(error) }
  }
}
