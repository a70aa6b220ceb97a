import { generateKeyPairSync } from 'node:crypto'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { emailOf } from '../../../../server/src/tenancy/sso/openid-claims.ts'
import { signIn } from '../../../../src/contract/api/sign-in.ts'
import * as wire from '../../../../src/contract/api/sso-settings.ts'
import { signInWithToken } from '../../../../src/contract/api/token-entry.ts'
import {
  startOpenIdProvider,
  visitProvider,
  type OpenIdProvider,
} from '../../../support/openid-provider.ts'
import { operate } from '../../../support/operator.ts'
import { startServer, type Account, type TestServer } from '../../../support/server.ts'
import { postForm } from '../../../support/single-sign-on.ts'

const DOMAIN = 'openid.example.test'
const DISCOVERY = '/.well-known/openid-configuration'
const verifier = 'a'.repeat(64)
let server: TestServer, admin: Account, idp: OpenIdProvider, ours: wire.SsoSettings

const save = (changes = {}) =>
  admin.call(wire.saveOpenIdProvider, { body: { ...idp.settings, ...changes } })
const start = () =>
  postForm(`${server.url}/api/v1/users/saml/sign_in`, { email: admin.email, verifier })
const follow = async (url: URL | string) =>
  new URL((await fetch(url, { redirect: 'manual' })).headers.get('location')!)
const attempt = async () => follow(await visitProvider(await start()))
const refusal = (status: number) => `${server.url}/account/login?so=${status}`
const lastFailure = async () =>
  (await admin.call(wire.getSsoSettings)).identity_provider!.last_failure?.reason

function exchange(back: URL, secret = verifier) {
  const body = { auth_token: back.searchParams.get('auth_token')!, verifier: secret }
  return server.call(signInWithToken, { body })
}

beforeAll(async () => {
  server = await startServer({ SONDE_OUTBOUND_ALLOW: '127.0.0.1' })
  admin = await server.signUp({ email: `admin@${DOMAIN}` })
  await operate(server, 'verify-domain', admin.email, DOMAIN)
  ours = await admin.call(wire.getSsoSettings)
  idp = await startOpenIdProvider(ours.relying_party.redirect_uri)
})
beforeEach(async () => {
  idp.person = { email: admin.email.toUpperCase(), email_verified: true }
  idp.replaced.clear()
  await save()
})
afterAll(() => Promise.all([server?.stop(), idp?.stop()]))

describe('signing in', () => {
  it('gives a token that only the starting tab can exchange', async () => {
    const back = await attempt()
    await expect(exchange(back, 'b'.repeat(64))).rejects.toMatchObject({ status: 401 })
    expect((await exchange(back)).user?.email).toBe(admin.email)
  })

  it('takes an answer once, and not for another request', async () => {
    const answer = await visitProvider(await start())
    const swapped = new URL(answer)
    swapped.searchParams.set('state', (await start()).searchParams.get('state')!)
    expect((await follow(swapped)).href).toBe(refusal(401))
    const fresh = await visitProvider(await start())
    expect((await follow(fresh)).searchParams.has('auth_token')).toBe(true)
    expect((await follow(fresh)).href).toBe(refusal(401))
  })

  it.each([
    [undefined, 401, 'turned the person away'],
    [{}, 409, 'no email claim'],
    [{ email: `admin@${DOMAIN}`, email_verified: false }, 401, 'did not vouch'],
    [{ email: `nobody@${DOMAIN}` }, 401, 'not that of a user'],
  ])('refuses %j, and tells the admin why', async (person, status, reason) => {
    idp.person = person
    expect((await attempt()).href).toBe(refusal(status))
    expect(await lastFailure()).toContain(reason)
  })

  it('refuses another company’s user', async () => {
    idp.person = { email: (await server.signUp({ email: `outsider@${DOMAIN}` })).email }
    expect((await attempt()).href).toBe(refusal(401))
  })

  it('checks the ID token’s signature', async () => {
    const { publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
    idp.replaced.set('/jwks', { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'only' }] })
    expect((await attempt()).href).toBe(refusal(401))
    expect(await lastFailure()).toContain('ID token was not valid')
  })

  it('says when the secret is wrong', async () => {
    await save({ client_secret: 'another' })
    expect((await attempt()).href).toBe(refusal(409))
    expect(await lastFailure()).toContain('secret was not accepted')
  })

  it('takes no SAML response', async () => {
    const RelayState = (await start()).searchParams.get('state')!
    expect((await postForm(ours.service_provider.acs_url, { RelayState })).href).toBe(refusal(409))
  })

  it('can be required once it has worked', async () => {
    const require = (required: boolean) => admin.call(wire.requireSso, { body: { required } })
    await expect(require(true)).rejects.toMatchObject({ code: 'sso_untried' })
    await attempt()
    await require(true)
    const body = { user: { email: admin.email, password: admin.password } }
    expect((await server.request(signIn, { body })).status).toBe(302)
    await require(false)
  })
})

describe('a sign-in that begins at the provider', () => {
  const restart = () => `${server.url}/account/login/sso?sso_domain=${DOMAIN}`

  it('leads to the portal, and on only to a page of the portal', async () => {
    const begin = (target: string) =>
      follow(
        `${ours.relying_party.initiate_login_uri}?target_link_uri=${encodeURIComponent(target)}`,
      )
    expect((await begin(`${server.url}/incidents`)).href).toBe(`${restart()}&referrer=%2Fincidents`)
    expect((await begin('//elsewhere.example/')).href).toBe(restart())
  })

  it('never redeems a code that nobody asked for', async () => {
    const answer = await visitProvider(await start())
    answer.searchParams.delete('state')
    idp.requests.length = 0
    expect((await follow(answer)).href).toBe(restart())
    expect(idp.requests).toEqual([])
  })
})

describe('saving', () => {
  it('never shows the secret, and keeps it only for the same client', async () => {
    const saved = await save({ issuer: idp.settings.issuer + DISCOVERY, client_secret: '' })
    expect(saved.identity_provider).toMatchObject({ protocol: 'oidc', client_id: 'sonde' })
    expect(JSON.stringify(saved)).not.toContain('secret')
    expect((await attempt()).searchParams.has('auth_token')).toBe(true)
    for (const change of [{ client_id: 'other' }, { issuer: `${idp.settings.issuer}/other` }]) {
      await expect(save({ ...change, client_secret: '' })).rejects.toThrow('1 to 1,024')
    }
  })

  it.each([
    [{ issuer: 'https://login.example.test/{tenantid}/v2.0' }, 'your own tenant'],
    [{ issuer: 'https://other.example.test' }, 'calls its issuer'],
    [{ jwks_uri: undefined }, 'must have https addresses'],
    [{ authorization_endpoint: 'javascript:alert(1)' }, 'must have https addresses'],
    [{ issuer: 7 }, 'No OpenID Connect discovery document'],
  ])('refuses a discovery document with %j', async (change, reason) => {
    const real = await (await fetch(idp.settings.issuer + DISCOVERY)).json()
    idp.replaced.set(DISCOVERY, { ...real, ...change })
    await expect(save()).rejects.toThrow(reason)
  })

  it('reaches a private address only while the operator allows it', async () => {
    const answer = await visitProvider(await start())
    await server.restart({ SONDE_OUTBOUND_ALLOW: '' })
    idp.requests.length = 0
    const back = await fetch(answer, { redirect: 'manual', headers: { connection: 'close' } })
    expect(back.headers.get('location')).toBe(refusal(409))
    await expect(save()).rejects.toThrow('SONDE_OUTBOUND_ALLOW')
    expect(idp.requests).toEqual([])
    await server.restart()
  })
})

describe('whose address is believed', () => {
  const google = 'https://accounts.google.com'
  const entra = 'https://login.microsoftonline.com/tenant/v2.0'
  const email = 'person@company.example'
  it.each([
    [google, { email_verified: true, hd: 'company.example' }, true],
    [google, { email_verified: true }, false],
    [entra, {}, true],
    [entra, { xms_edov: false }, false],
    [entra, { idp: 'https://sts.windows.net/other/' }, false],
    [entra, { idp: 'https://sts.windows.net/other/', xms_edov: true }, true],
    ['https://idp.example', { email_verified: 'false' }, false],
  ])('%s with %j: %s', (issuer, claims, isBelieved) => {
    expect(emailOf(issuer, { email, ...claims })).toEqual(
      isBelieved ? { email } : { fault: 'unverified' },
    )
  })
})
