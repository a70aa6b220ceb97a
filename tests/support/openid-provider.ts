import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import Provider from 'oidc-provider'

/** A real OpenID provider on loopback, with one client. It signs `person` in without asking. */
export async function startOpenIdProvider(redirectUri: string) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const client = { client_id: 'sonde', client_secret: 'dummy-secret_~.' }
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey
  const world = {
    settings: { issuer, ...client },
    /** Their claims. With nobody, the provider denies access. */
    person: undefined as Record<string, unknown> | undefined,
    /** Each request's path. */
    requests: [] as string[],
    /** Answers given in the provider's place, by path. */
    replaced: new Map<string, unknown>(),
    async stop() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [redirectUri] }],
    jwks: { keys: [{ ...key.export({ format: 'jwk' }), kid: 'only' }] },
    cookies: { keys: ['dummy'] },
    claims: { email: ['email', 'email_verified'] },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    pkce: { required: () => true },
    // Its own pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => void (context.body = out),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...world.person, sub }) }),
  })
  const serve = provider.callback()

  async function outcome() {
    if (!world.person) return { error: 'access_denied' }
    const grant = new provider.Grant({ accountId: 'person', clientId: client.client_id })
    grant.addOIDCScope('openid email')
    return { login: { accountId: 'person' }, consent: { grantId: await grant.save() } }
  }

  server.on('request', async (request, response) => {
    const { pathname } = new URL(request.url!, issuer)
    world.requests.push(pathname)
    if (world.replaced.has(pathname)) {
      response.setHeader('content-type', 'application/json')
      return response.end(JSON.stringify(world.replaced.get(pathname)))
    }
    if (!pathname.startsWith('/interaction/')) return serve(request, response)
    await provider.interactionFinished(request, response, await outcome())
  })
  return world
}

export type OpenIdProvider = Awaited<ReturnType<typeof startOpenIdProvider>>

/** Goes through the provider as a browser would, and gives the address that it sends back to. */
export async function visitProvider(start: URL) {
  const cookies = new Map<string, string>()
  let url = start
  while (url.origin === start.origin) {
    const cookie = [...cookies.values()].join('; ')
    const response = await fetch(url, { headers: { cookie }, redirect: 'manual' })
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';'))) {
      cookies.set(pair!.split('=')[0]!, pair!)
    }
    const location = response.headers.get('location')
    if (!location) throw new Error(await response.text())
    url = new URL(location, url)
  }
  return url
}
