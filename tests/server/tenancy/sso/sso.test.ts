import { randomUUID } from 'node:crypto'
import { inflateRawSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { perform } from '../../../../server/src/app/commands/perform.ts'
import { up as endEarlierSessions } from '../../../../server/src/app/migrations/0585-sessions-before-required.ts'
import { signIn, validateToken } from '../../../../src/contract/api/sign-in.ts'
import * as wire from '../../../../src/contract/api/sso-settings.ts'
import { signInWithToken } from '../../../../src/contract/api/token-entry.ts'
import { createCaller } from '../../../support/api.ts'
import { startUpstream, type TestUpstream } from '../../../support/dns.ts'
import { createSigner, responseXml, signXml, type Claims } from '../../../support/saml.ts'
import { createClock, startServer, type TestServer } from '../../../support/server.ts'

const ISSUER = 'https://idp.example.test'
const VERIFIER = 'a'.repeat(64)
const [signer, stranger] = [createSigner(), createSigner()]
const FIELDS = { entity_id: ISSUER, sign_in_url: `${ISSUER}/sso`, certificate: signer.certificate }
const clock = createClock()
const published = new Map<string, string>()
let upstream: TestUpstream, server: TestServer, acme: Tenant, other: Tenant

type Tenant = Awaited<ReturnType<typeof createTenant>>

const operator = (...args: string[]) => perform(server.services, { name: 'verify-domain', args })

async function createTenant({ verified = true } = {}) {
  const domain = `${randomUUID()}.example.test`
  const admin = await server.signUp({ email: `admin@${domain}` })
  const settings = await admin.call(wire.saveIdentityProvider, { body: FIELDS })
  if (verified) await operator(admin.email, domain)
  return { ...admin, domain, ours: settings.service_provider }
}

/** Gives where the server redirects to, without going there. */
async function post(url: string, fields: Record<string, string>) {
  const body = new URLSearchParams(fields)
  const headers = { origin: 'null' }
  const response = await fetch(url, { method: 'POST', body, headers, redirect: 'manual' })
  expect(response.status).toBe(303)
  return new URL(response.headers.get('location')!)
}

function start(email: string, fields = {}, path = '/users/saml/sign_in') {
  return post(`${server.url}/api/v1${path}`, { email, verifier: VERIFIER, ...fields })
}

interface Attempt {
  claims?: Partial<Claims>
  seal?: (xml: string) => string
  fields?: Record<string, string>
}

/** Starts a sign-in, and returns what posts the provider's answer. */
async function prepare({ email, ours }: Tenant, { claims, seal, fields }: Attempt = {}) {
  const requestId = (await start(email, fields)).searchParams.get('RelayState')!
  const { entity_id: audience, acs_url: recipient } = ours
  const xml = responseXml({
    issuer: ISSUER,
    audience,
    recipient,
    requestId,
    nameId: email,
    ...claims,
  })
  const SAMLResponse = btoa((seal ?? signed)(xml))
  return (RelayState = requestId, to = recipient) => post(to, { SAMLResponse, RelayState })
}

const signed = (xml: string) => signXml(xml, signer.key)
const attempt = async (tenant: Tenant, how?: Attempt) => (await prepare(tenant, how))()
const providerOf = async (tenant: Tenant) =>
  (await tenant.call(wire.getSsoSettings)).identity_provider!
const refusal = (status: number) => `${server.url}/account/login?so=${status}`

function exchange(back: URL, verifier = VERIFIER) {
  const body = { auth_token: back.searchParams.get('auth_token')!, verifier }
  return server.call(signInWithToken, { body })
}

function passwordSignIn({ email, password }: { email: string; password: string }) {
  return server.request(signIn, { body: { user: { email, password } } })
}

beforeAll(async () => {
  upstream = await startUpstream(({ questions }) => {
    const { name } = questions![0]!
    const value = published.get(name)
    if (value === 'SERVFAIL') return [{ flags: 2 }]
    return [{ answers: value ? [{ type: 'TXT', name, data: [value] }] : [] }]
  })
  server = await startServer({ SONDE_DNS_UPSTREAM: upstream.address }, { clock })
  acme = await createTenant()
  other = await createTenant()
})

afterAll(() => Promise.all([server?.stop(), upstream?.stop()]))

describe('signing in', () => {
  it.each(['/users/saml/sign_in', '/login'])('redirects POST %s to the provider', async (path) => {
    const to = await start(` ${acme.email.toUpperCase()} `, {}, path)
    expect(to.origin + to.pathname).toBe(FIELDS.sign_in_url)
    const request = inflateRawSync(Buffer.from(to.searchParams.get('SAMLRequest')!, 'base64'))
    expect(String(request)).toContain(`AssertionConsumerServiceURL="${acme.ours.acs_url}"`)
  })

  it.each<[string, Attempt]>([
    ['a signed assertion', {}],
    ['a signed response', { seal: (xml) => signXml(xml, signer.key, 'Response') }],
    ['an assertion from a clock that is a minute behind', { claims: { minutesLeft: -1 } }],
  ])('accepts %s', async (_, how) => {
    expect((await exchange(await attempt(acme, how))).user?.email).toBe(acme.email)
  })

  it('reads the address from an attribute, in any case', async () => {
    const claims = { nameId: 'opaque', attributes: { mail: acme.email.toUpperCase() } }
    expect((await exchange(await attempt(acme, { claims }))).user?.email).toBe(acme.email)
  })

  it('gives a token that works once, and only for the tab that began', async () => {
    const back = await attempt(acme)
    await expect(exchange(back, 'b'.repeat(64))).rejects.toMatchObject({ status: 401 })
    await exchange(back)
    await expect(exchange(back)).rejects.toMatchObject({ status: 401 })
  })

  it('gives no token to a sign-in that no tab is bound to', async () => {
    expect((await attempt(acme, { fields: { verifier: '' } })).href).toBe(refusal(401))
  })

  it('returns only to an origin of the person’s own company, with the referrer', async () => {
    const origin = 'https://console.example.test'
    const companies = server.services.db.updateTable('companies').set({ allowed_origins: [origin] })
    await companies.where('id', '=', acme.company.id).execute()
    const fields = { return_url: `${origin}/app?so=401#top`, referrer: '/billing?a=1#plans' }

    const back = await attempt(acme, { fields })
    expect(back.href).toMatch(/^https:\/\/console\.example\.test\/app\?referrer=.*#top$/)
    expect(back.searchParams.get('referrer')).toBe(fields.referrer)
    expect(back.searchParams.has('so')).toBe(false)
    expect((await attempt(other, { fields })).origin).toBe(server.url)
  })

  it('adds only the token to a return URL that is the referrer', async () => {
    const referrer = '/billing?a=b%20c#plans'
    const back = await attempt(acme, { fields: { return_url: server.url + referrer, referrer } })
    expect(back.href.replace(/&auth_token=[^#]+/, '')).toBe(server.url + referrer)
  })

  it('drops a referrer that is not a local path', async () => {
    const back = await attempt(acme, { fields: { referrer: '//elsewhere.example.test' } })
    expect([...back.searchParams.keys()]).toEqual(['auth_token'])
  })

  it('finishes a sign-in that began before a restart', async () => {
    const answer = await prepare(acme)
    await server.restart()
    expect((await exchange(await answer())).user?.email).toBe(acme.email)
  })

  it.each(['person@unknown.example.test', 'no address'])('answers so=409 for %s', async (email) => {
    expect((await start(email)).href).toBe(refusal(409))
  })
})

describe('refusing', () => {
  const forAnother = { nameId: 'nobody@example.test' }
  const readdress = (xml: string) => xml.replace(forAnother.nameId, acme.email)
  const withUnsignedCopy = (xml: string) =>
    signed(xml).replace('<Assertion', `${readdress(/<Assertion.*Assertion>/s.exec(xml)![0])}$&`)
  const denial = (xml: string) =>
    xml.replace(/<Assertion.*Assertion>/s, '').replace('Success', 'Responder')
  const encrypted = (xml: string) => xml.replace(/<Assertion.*Assertion>/s, '<EncryptedAssertion/>')

  it.each<[string, Attempt, number, string]>([
    ['an unsigned assertion', { seal: (xml) => xml }, 401, 'not signed'],
    [
      'an altered one',
      { claims: forAnother, seal: (xml) => readdress(signed(xml)) },
      401,
      'altered',
    ],
    ['one beside an unsigned copy', { claims: forAnother, seal: withUnsignedCopy }, 401, 'altered'],
    ['one signed by another key', { seal: (xml) => signXml(xml, stranger.key) }, 401, 'not signed'],
    ['an expired one', { claims: { minutesLeft: -3 } }, 401, 'expired'],
    ['one that is not valid yet', { claims: { minutesLeft: 60 } }, 401, 'not valid yet'],
    ['one for another request', { claims: { requestId: '_other' } }, 401, 'did not answer'],
    ['one for an unknown person', { claims: forAnother }, 401, 'user of this company'],
    ['a provider’s denial', { seal: denial }, 401, 'turned the person away'],
    ['text that is not XML', { seal: () => 'hello' }, 401, 'not a SAML'],
    ['a document type', { seal: (xml) => `<!DOCTYPE a>${signed(xml)}` }, 401, 'not a SAML'],
    ['too much markup', { seal: (xml) => signed(xml) + '<!---->'.repeat(5000) }, 401, 'not a SAML'],
    ['another issuer', { claims: { issuer: 'urn:other' } }, 409, 'issuer'],
    ['another audience', { claims: { audience: 'urn:other' } }, 409, 'another entity'],
    ['another recipient', { claims: { recipient: ISSUER } }, 409, 'reply URL'],
    ['an encrypted assertion', { seal: encrypted }, 409, 'encrypted'],
    ['an assertion with no address', { claims: { nameId: 'opaque' } }, 409, 'no email'],
  ])('refuses %s, and tells the admin why', async (_, how, status, reason) => {
    expect((await attempt(acme, how)).href).toBe(refusal(status))
    expect((await providerOf(acme)).last_failure?.reason).toContain(reason)
  })

  it('refuses a replayed assertion, sent at once, later, or for a new request', async () => {
    const answer = await prepare(acme)
    const backs = await Promise.all([answer(), answer(), answer()])
    expect(backs.filter((back) => back.searchParams.has('auth_token'))).toHaveLength(1)
    expect((await answer()).href).toBe(refusal(401))
    const fresh = (await start(acme.email)).searchParams.get('RelayState')!
    expect((await answer(fresh)).href).toBe(refusal(401))
  })

  it('refuses an assertion that nobody asked for', async () => {
    expect((await (await prepare(acme))('')).href).toBe(refusal(401))
  })

  it('starts again, with no token, when the provider began the sign-in', async () => {
    const seal = (xml: string) => signed(xml.replace(/ InResponseTo="[^"]*"/g, ''))
    const answer = await prepare(acme, { seal })
    const restart = `${server.url}/account/login/sso?sso_domain=${acme.domain}`
    expect((await answer('')).href).toBe(restart)
    expect((await answer('/incidents')).href).toBe(`${restart}&referrer=%2Fincidents`)
    expect((await answer('https://elsewhere.example/')).href).toBe(restart)
    expect((await answer()).href).toBe(refusal(401))
  })

  it('refuses an answer that comes after 15 minutes', async () => {
    const answer = await prepare(acme)
    clock.advance(15 * 60_000)
    const back = await answer()
    clock.advance(-15 * 60_000)
    expect(back.href).toBe(refusal(401))
  })

  it('refuses a wrong-company assertion, though both trust one provider', async () => {
    expect((await attempt(acme, { claims: { nameId: other.email } })).href).toBe(refusal(401))
    const answer = await prepare(acme)
    expect((await answer(undefined, other.ours.acs_url)).href).toBe(refusal(401))
    const claims = { audience: acme.ours.entity_id, recipient: acme.ours.acs_url }
    expect((await attempt(other, { claims })).href).toBe(refusal(409))
  })

  it('refuses another company’s user whose address is in the verified domain', async () => {
    const { email } = await server.signUp({ email: `outsider@${acme.domain}` })
    expect((await attempt(acme, { claims: { nameId: email } })).href).toBe(refusal(401))
  })
})

describe('requiring it', () => {
  const setRequired = (tenant: Tenant) => tenant.call(wire.requireSso, { body: { required: true } })

  async function createStrictTenant() {
    const tenant = await createTenant()
    await attempt(tenant)
    await setRequired(tenant)
    return tenant
  }

  it('waits until a sign-in has worked', async () => {
    const tenant = await createTenant()
    await expect(setRequired(tenant)).rejects.toMatchObject({ code: 'sso_untried' })
    expect((await passwordSignIn(tenant)).status).toBe(200)
  })

  const statusOf = async (token?: string) =>
    (await createCaller(server.url, token).request(validateToken)).status

  it('ends the other sessions in its domains, once', async () => {
    const tenant = await createTenant()
    const outsider = await server.signUp({ email: `outsider@${tenant.domain}` })
    const { token } = await (await passwordSignIn(tenant)).json()
    await attempt(tenant)
    await setRequired(tenant)
    const later = await exchange(await attempt(tenant))
    await setRequired(tenant)
    const tokens = [token, tenant.token, outsider.token, later.token]
    expect(await Promise.all(tokens.map(statusOf))).toEqual([401, 200, 200, 200])
  })

  it('ends the sessions in a domain that is verified afterwards', async () => {
    const tenant = await createStrictTenant()
    await operator(tenant.email, tenant.domain, '--remove')
    const { token } = await (await passwordSignIn(tenant)).json()
    await operator(tenant.email, `other.${tenant.domain}`)
    expect(await statusOf(token)).toBe(200)
    await operator(tenant.email, tenant.domain)
    expect(await statusOf(token)).toBe(401)
  })

  it('ends, at the upgrade, the sessions from before it was required', async () => {
    const [tenant, optional] = [await createTenant(), await createTenant()]
    await attempt(tenant)
    clock.advance(1000)
    await setRequired(tenant)
    const later = await exchange(await attempt(tenant))
    await endEarlierSessions(server.services.db as never)
    const tokens = [tenant.token, later.token, optional.token]
    expect(await Promise.all(tokens.map(statusOf))).toEqual([401, 200, 200])
  })

  it('answers a password with 302 and redirect_url, account or no account', async () => {
    const tenant = await createStrictTenant()
    for (const email of [tenant.email, `nobody@${tenant.domain}`]) {
      const response = await passwordSignIn({ ...tenant, email })
      expect([response.status, response.headers.get('location')]).toEqual([302, null])
      expect(await response.json()).toEqual({
        is2FA: false,
        redirect_url: `${server.url}/api/v1/login`,
      })
    }
    const outsider = await server.signUp({ email: `outsider@${tenant.domain}` })
    expect((await passwordSignIn(outsider)).status).toBe(200)
  })

  it('leaves a customer manager’s account out of the provider’s reach', async () => {
    const tenant = await createStrictTenant()
    const users = server.services.db.updateTable('users').set({ role: 'customer_manager' })
    await users.where('id', '=', tenant.user.id).execute()
    expect((await attempt(tenant)).href).toBe(refusal(401))
    expect((await passwordSignIn(tenant)).status).toBe(200)
  })

  it.each<[string, (tenant: Tenant) => Promise<unknown>]>([
    ['made optional', (tenant) => tenant.call(wire.requireSso, { body: { required: false } })],
    ['disconnected', (tenant) => tenant.call(wire.removeIdentityProvider)],
    ['without its domain', ({ call, domain }) => call(wire.removeSsoDomain, { query: { domain } })],
    ['undone by the operator', ({ email, domain }) => operator(email, domain, '--remove')],
  ])('takes passwords again once %s', async (_, undo) => {
    const tenant = await createStrictTenant()
    await undo(tenant)
    expect((await passwordSignIn(tenant)).status).toBe(200)
  })
})

describe('mail domains', () => {
  async function claim(tenant: Tenant, domain: string) {
    const { domains } = await tenant.call(wire.addSsoDomain, { body: { domain } })
    const { record } = domains.find(({ name }) => name === domain)!
    return { record, verify: () => tenant.call(wire.verifySsoDomain, { body: { domain } }) }
  }

  it('counts a domain only once its TXT record is published', async () => {
    const tenant = await createTenant({ verified: false })
    const { record, verify } = await claim(tenant, tenant.domain)
    await expect(verify()).rejects.toMatchObject({ code: 'record_not_found' })
    published.set(record.name, 'SERVFAIL')
    await expect(verify()).rejects.toMatchObject({ code: 'dns_failed' })
    published.set(record.name, (await claim(other, tenant.domain)).record.value)
    await expect(verify()).rejects.toMatchObject({ code: 'record_not_found' })
    expect((await start(tenant.email)).href).toBe(refusal(409))

    published.set(record.name, record.value)
    expect((await verify()).domains).toMatchObject([{ verified: true }])
    expect((await start(tenant.email)).origin).toBe(ISSUER)
  })

  it('lets only one company hold a domain', async () => {
    const { record, verify } = await claim(other, acme.domain)
    published.set(record.name, record.value)
    await expect(verify()).rejects.toMatchObject({ code: 'domain_taken' })
    await expect(operator(other.email, acme.domain)).rejects.toThrow(`${acme.company.id} `)
  })

  it('stores a domain in lower-case ASCII', async () => {
    const body = { domain: ' @Bücher.Example. ' }
    const { domains } = await acme.call(wire.addSsoDomain, { body })
    expect(domains.map(({ name }) => name)).toContain('xn--bcher-kva.example')
  })

  it.each(['', 'example', '192.0.2.1', 'https://example.test', 'a@example.test'])(
    'refuses "%s" as a domain',
    async (domain) => {
      const added = acme.call(wire.addSsoDomain, { body: { domain } })
      await expect(added).rejects.toThrow('Please enter a domain')
    },
  )
})

describe('the provider’s details', () => {
  const key = (use: string, { certificate }: typeof signer) => `<KeyDescriptor use="${use}">
    <X509Certificate xmlns="http://www.w3.org/2000/09/xmldsig#">
    ${certificate.replace(/-----.*-----/g, '')}</X509Certificate></KeyDescriptor>`
  const metadataWith = (keys: string) => `<EntityDescriptor entityID="${ISSUER}"
    xmlns="urn:oasis:names:tc:SAML:2.0:metadata"><IDPSSODescriptor>${keys}<SingleSignOnService
    Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-Redirect" Location="${ISSUER}/sso"/>
    </IDPSSODescriptor></EntityDescriptor>`
  const metadata = metadataWith(key('signing', stranger) + key('signing', signer))

  it('reads metadata, and trusts each of its signing certificates', async () => {
    await other.call(wire.saveIdentityProvider, { body: { metadata } })
    for (const { key } of [signer, stranger]) {
      const back = await attempt(other, { seal: (xml) => signXml(xml, key) })
      expect((await exchange(back)).user?.email).toBe(other.email)
    }
  })

  it.each([
    [{ metadata: '<a><b></a' }, 'well-formed'],
    [{ metadata: '<a/>' }, 'exactly one'],
    [{ metadata: metadata.replace('HTTP-Redirect', 'SOAP') }, 'HTTP-Redirect'],
    [{ metadata: metadataWith(key('encryption', signer)) }, 'no signing certificate'],
    [{ ...FIELDS, entity_id: ' ' }, 'entity ID'],
    [{ ...FIELDS, sign_in_url: 'javascript:void(0)' }, 'https'],
    [{ ...FIELDS, sign_in_url: 'http://idp.example.test' }, 'https'],
    [{ ...FIELDS, certificate: signer.key }, 'X.509'],
  ])('names what is wrong with bad input %#, and keeps the provider', async (body, cause) => {
    const before = await providerOf(acme)
    await expect(acme.call(wire.saveIdentityProvider, { body })).rejects.toThrow(cause)
    expect(await providerOf(acme)).toEqual(before)
  })

  it('publishes each company’s service-provider metadata', async () => {
    const { metadata_url, entity_id, acs_url } = acme.ours
    const xml = await (await fetch(metadata_url)).text()
    expect(xml).toContain(`entityID="${entity_id}"`)
    expect(xml).toContain(`Location="${acs_url}"`)
    expect((await fetch(metadata_url.replace(acme.company.uuid, 'unknown'))).status).toBe(404)
  })
})
