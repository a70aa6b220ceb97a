import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest'
import { makeManager } from '../../server/src/tenancy/providers/managers.ts'
import { findUserByEmail } from '../../server/src/tenancy/sessions/find-user.ts'
import { setAllowedOrigins } from '../../src/contract/api/company-settings.ts'
import { getPasskeyChallenge } from '../../src/contract/api/passkey-challenge.ts'
import { signInWithPasskey } from '../../src/contract/api/passkeys.ts'
import { getSecondFactor, setRequirement } from '../../src/contract/api/second-factor.ts'
import {
  getSsoSettings,
  requireSso,
  saveIdentityProvider,
} from '../../src/contract/api/sso-settings.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { mailingServer } from '../support/mail.ts'
import { startOpenIdProvider } from '../support/openid-provider.ts'
import { operate } from '../support/operator.ts'
import { signIn } from '../support/portal.ts'
import { freePort } from '../support/ports.ts'
import { createSigner, responseXml, signXml } from '../support/saml.ts'
import { codeAt } from '../support/second-factor.ts'

// An IP address can have no passkeys. The partner's site has the portal's host name too, on another
// port, so the browser offers it the portal's passkeys and only the server can refuse them.
const port = await freePort()
const portal = `http://localhost:${port}`
const world = mailingServer({
  SONDE_PORT: String(port),
  SONDE_PUBLIC_URL: portal,
  SONDE_OUTBOUND_ALLOW: '127.0.0.1',
})
let browser, site, page: Page
const pageErrors: string[] = []

const button = (name: string) => page.getByRole('button', { name, exact: true })
const field = (label: string) => page.getByLabel(label, { exact: true })
const heading = (name: string) => page.getByRole('heading', { name, exact: true })
const reaches = (path: string) =>
  expect.poll(() => new URL(page.url()).pathname, { timeout: 15_000 }).toBe(path)

/** Opens a page on a device whose passkeys answer at once, in a dialog or with `autofill` too. */
async function openDevice({ autofill = false } = {}) {
  const context = await browser.newContext({ viewport: { width: 375, height: 800 } })
  context.on('weberror', (error) => pageErrors.push(error.error().message))
  page = await context.newPage()
  page.setDefaultTimeout(15_000)
  if (!autofill) {
    await page.addInitScript(
      'PublicKeyCredential.isConditionalMediationAvailable = async () => false',
    )
  }
  const cdp = await context.newCDPSession(page)
  await cdp.send('WebAuthn.enable')
  const { authenticatorId } = await cdp.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  })
  return {
    answers: (enabled: boolean) =>
      cdp.send('WebAuthn.setAutomaticPresenceSimulation', { authenticatorId, enabled }),
  }
}

async function newAdmin(fields = {}) {
  const admin = await world.admin(fields)
  const { user } = await world.signIn(admin.email, admin.password)
  await admin.call(updateUser, {
    params: { id: user!.id },
    body: { user: { show_tutorial: false } },
  })
  return admin
}

async function openSignedIn(path: string, { email, password }) {
  await page.goto(portal + path)
  await signIn(page, email, password)
  await reaches(path)
}

async function signOutOfPortal() {
  await page.evaluate(() => (localStorage.clear(), sessionStorage.clear()))
  await page.goto(`${portal}/account/login`)
}

async function addPasskey(password: string) {
  await button('Add a passkey').click()
  await field('Passkey name').fill('Work <laptop>')
  await field('Password').fill(password)
  await button('Continue').click()
}

async function shownCodes() {
  const list = page.getByRole('group', { name: 'Backup codes' }).getByRole('code')
  return (await list.textContent())!.split('\n')
}

async function declineReload() {
  const asked = page.waitForEvent('dialog')
  await page.evaluate(() => void setTimeout(() => location.reload()))
  expect((await asked).type()).toBe('beforeunload')
  await (await asked).dismiss()
}

async function expectAccessibleInBothThemes(selector: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expectAccessible(page, selector)
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375)
}

const partnerPage = () =>
  site.serve(
    '/',
    `<!doctype html><html lang="en"><title>Partner</title>
    <script type="module" src="${portal}/embed/sonde.js"></script>
    <sonde-session api-base="${portal}">
      <sonde-login layout="card"></sonde-login><sonde-second-factor></sonde-second-factor>
    </sonde-session>`,
  )

/** A provider's manager, whose console is at the partner's site. */
async function newManager() {
  const manager = await newAdmin()
  await manager.call(setAllowedOrigins, { body: { allowed_origins: [site.origin] } })
  const { services } = world.server
  await makeManager(services, (await findUserByEmail(services.db, manager.email))!, true)
  return manager
}

beforeAll(async () => {
  site = await startHostSite()
  browser = await launchBrowser()
})
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()))
  expect(pageErrors.splice(0)).toEqual([])
})
afterAll(() => Promise.all([browser?.close(), site?.stop()]))

it('keeps a new passkey’s name, and not the password, until the form is cancelled', async () => {
  const admin = await newAdmin()
  await openDevice()
  await openSignedIn('/settings/profile', admin)
  await button('Add a passkey').click()
  await field('Passkey name').fill('Work <laptop>')
  await field('Password').fill(admin.password)
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(admin.password)
  await page.reload()
  expect(await field('Passkey name').inputValue()).toBe('Work <laptop>')
  expect(await field('Password').inputValue()).toBe('')
  await button('Cancel').click()
  await page.reload()
  await button('Add a passkey').click()
  expect(await field('Passkey name').inputValue()).not.toBe('Work <laptop>')
})

it('adds a passkey in the portal, signs in with it once for each challenge, and removes it', async () => {
  const admin = await newAdmin()
  await openDevice()
  await openSignedIn('/settings/profile', admin)
  await addPasskey(admin.password)
  await button('I have saved them').click()
  expect((await world.smtp.next(admin.email)).text).toContain(
    `“Work <laptop>” was added to your account, for ${portal}`,
  )
  await addPasskey(admin.password)
  await page.getByText('This device already has a passkey').waitFor()
  await button('Cancel').click()
  await page.getByText('Work <laptop>').waitFor()
  await expectAccessibleInBothThemes('sonde-profile')

  await signOutOfPortal()
  await field('Keep me signed in').check()
  await expectAccessibleInBothThemes('sonde-login')
  const sent = page.waitForRequest(/passkey\/sign_in/)
  await button('Use a passkey').click()
  await reaches('/dashboard')
  const body = (await sent).postDataJSON()
  expect(body.keep_login).toBe(true)
  const replay = world.server.call(signInWithPasskey, { body, headers: { origin: portal } })
  await expect(replay).rejects.toMatchObject({ code: 'invalid_passkey' })

  // The same signature under a challenge that is still open.
  const { challenge } = await world.server.call(getPasskeyChallenge)
  const clientData = JSON.stringify({ type: 'webauthn.get', challenge, origin: portal })
  body.credential.response.clientDataJSON = Buffer.from(clientData).toString('base64url')
  await expect(world.server.call(signInWithPasskey, { body })).rejects.toMatchObject({
    code: 'invalid_passkey',
  })

  await page.goto(`${portal}/settings/profile`)
  await button('Remove Work <laptop>').click()
  await field('Password').fill(admin.password)
  await button('Remove').click()
  expect((await world.smtp.next(admin.email)).text).toContain('was removed from your account')
  expect(await admin.call(getSecondFactor)).toMatchObject({ passkeys: [], backup_codes_left: 0 })
  await signOutOfPortal()
  await button('Use a passkey').click()
  await page.getByText('This passkey does not sign in here').waitFor()
})

it('keeps unsaved backup codes through the portal’s moves, and asks before a reload', async () => {
  const admin = await newAdmin()
  await openDevice()
  await openSignedIn('/settings/profile', admin)
  await addPasskey(admin.password)
  const codes = await shownCodes()
  await page.getByRole('link', { name: 'Company', exact: true }).click()
  await heading('Company settings').waitFor()
  await page.goBack()
  expect(await shownCodes()).toEqual(codes)

  await declineReload()
  await button('I have saved them').click()
  page.on('dialog', (dialog) => void (pageErrors.push(dialog.type()), dialog.accept()))
  await page.reload()
  await button('New backup codes').click()
  await field('Password').fill(admin.password)
  await button('Get new codes').click()
  expect(await shownCodes()).not.toEqual(codes)
})

it('offers a passkey by autofill on a partner’s origin, while the company lists it', async () => {
  const manager = await newManager()
  const device = await openDevice({ autofill: true })
  const asked: string[] = []
  page.on('request', (request) => void (/passkey/.test(request.url()) && asked.push(request.url())))
  await page.goto(partnerPage(), { waitUntil: 'networkidle' })
  expect(await field('Email').getAttribute('autocomplete')).toBe('username webauthn')
  expect(asked.filter((url) => url.includes('/api/'))).toEqual([])
  await signIn(page, manager.email, manager.password)
  await addPasskey(manager.password)
  await button('I have saved them').click()

  async function signOut() {
    await device.answers(false)
    await button('Sign out').click()
    await heading('Sign in').waitFor()
    await page.goto('about:blank')
    await device.answers(true)
  }
  await signOut()
  await page.goto(partnerPage())
  await heading('You are signed in').waitFor()
  await signOut()

  // A new device has the synced passkey, and nothing in its storage.
  await page.goto(site.serve('/empty', '<title>Partner</title>'))
  await page.evaluate(() => localStorage.clear())
  await page.goto(partnerPage())
  await field('Email').focus()
  await heading('You are signed in').waitFor()
  await signOut()

  // Another provider still lists the origin, so its pages may go on showing the login.
  await newManager()
  await manager.call(setAllowedOrigins, { body: { allowed_origins: [] } })
  await page.goto(partnerPage())
  await page.getByText(`Your company does not allow passkeys on ${site.origin}`).waitFor()
  expect((await manager.call(getSecondFactor)).passkeys).toMatchObject([{ usable: false }])
})

it('never lets a partner’s page use a passkey that was made for the portal', async () => {
  const manager = await newManager()
  await openDevice()
  await openSignedIn('/settings/profile', manager)
  await addPasskey(manager.password)
  await button('I have saved them').click()
  await page.goto(partnerPage())
  await button('Use a passkey').click()
  await page.getByText('This passkey does not sign in here').waitFor()

  // Nor by asking for the portal's challenge, and sending the answer as the portal.
  const options = await world.server.call(getPasskeyChallenge, { headers: { origin: portal } })
  const credential = await page.evaluate(`navigator.credentials
    .get({ publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(${JSON.stringify(options)}) })
    .then((answer) => answer.toJSON())`)
  const relayed = world.server.call(signInWithPasskey, {
    body: { credential } as never,
    headers: { origin: portal },
  })
  await expect(relayed).rejects.toMatchObject({ code: 'invalid_passkey' })
})

it('requires a second factor: a passkey is enrolled at sign-in, and a backup code stands in', async () => {
  const admin = await newAdmin()
  await openDevice()
  await openSignedIn('/settings/company', admin)
  await page.getByText('1 person has none yet.').waitFor()
  await page.getByRole('switch', { name: 'Require a second factor' }).click()
  await button('Require').click()
  await page.getByRole('switch', { name: 'Require a second factor', checked: true }).waitFor()

  await signOutOfPortal()
  await signIn(page, admin.email, admin.password)
  await heading('Set up a second factor').waitFor()
  await page.reload()
  await signIn(page, admin.email, admin.password)
  await button('Add a passkey').waitFor()
  await expectAccessibleInBothThemes('sonde-login')
  await button('Add a passkey').click()
  const [code] = await shownCodes()
  await expectAccessibleInBothThemes('sonde-login')
  await button('I have saved them').click()
  await reaches('/dashboard')

  await signOutOfPortal()
  await signIn(page, admin.email, admin.password)
  await heading('Two-factor authentication').waitFor()
  await expectAccessibleInBothThemes('sonde-login')
  await button('Use a passkey').click()
  await reaches('/dashboard')

  await openDevice()
  await page.goto(`${portal}/account/login`)
  await signIn(page, admin.email, admin.password)
  await button('Use a backup code').click()
  await page.getByRole('textbox', { name: 'Backup Code' }).fill(code!)
  await button('Use Backup Code').click()
  await reaches('/dashboard')

  await operate(world.server, 'reset-second-factor', admin.email)
  expect((await world.signIn(admin.email, admin.password)).needs?.enrolment_token).toBeDefined()
})

it('signs out someone who removes their only required factor, and has them set up another', async () => {
  const admin = await newAdmin()
  await openDevice()
  await openSignedIn('/settings/profile', admin)
  await addPasskey(admin.password)
  await button('I have saved them').click()
  await admin.call(setRequirement, { body: { required: true } })
  await page.reload()
  await button('Remove Work <laptop>').click()
  await page.getByText('this is your only one').waitFor()
  await field('Password').fill(admin.password)
  await button('Remove').click()
  await page.getByText('Your second factor was removed').waitFor()
  await expect(admin.call(getSecondFactor)).rejects.toMatchObject({ status: 401 })
  await signIn(page, admin.email, admin.password)
  await heading('Set up a second factor').waitFor()
})

it('enrols an authenticator app at sign-in, and goes on to the page that was asked for', async () => {
  const admin = await newAdmin()
  await admin.call(setRequirement, { body: { required: true } })
  await openDevice()
  await page.goto(`${portal}/settings/profile`)
  await signIn(page, admin.email, admin.password)
  await button('Add an authenticator app').click()
  await field('Code').click()
  await declineReload()
  const key = await page
    .getByRole('group', { name: 'Or enter this key' })
    .getByRole('code')
    .textContent()
  await expectAccessibleInBothThemes('sonde-login')
  await field('Code').fill(codeAt(key!.replaceAll(' ', ''), world.clock.now()))
  await button('Turn on').click()
  const [code, second, third] = await shownCodes()
  await page.goBack()
  await heading('Sign in').waitFor()
  await signIn(page, admin.email, admin.password)
  expect(await shownCodes()).toContain(code)
  await button('I have saved them').click()
  await field('Verify Code').fill(second!)
  await button('Verify').click()
  await heading('Two-factor authentication is on').waitFor()

  // A passkey takes the app's place at sign-in, so adding one takes a code.
  await addPasskey(admin.password)
  await page.getByText('Please enter a code').waitFor()
  await field('Code').fill(code!)
  await button('Continue').click()
  await page.getByText('Work <laptop>').waitFor()

  // With the passkey left, the app can go and the session stays.
  await button('Turn off').click()
  await field('Password').fill(admin.password)
  await field('Code').fill(third!)
  await button('Turn off').click()
  await button('Add an authenticator app').waitFor()
  await signOutOfPortal()
  await button('Use a passkey').click()
  await reaches('/dashboard')
})

it('connects an OpenID provider, and signs in from the login and from the provider', async () => {
  const domain = 'openid.example.test'
  const admin = await newAdmin({ email: `admin@${domain}` })
  await operate(world.server, 'verify-domain', admin.email, domain)
  const { relying_party: ours } = await admin.call(getSsoSettings)
  const idp = await startOpenIdProvider(ours.redirect_uri)
  onTestFinished(idp.stop)
  idp.person = { email: admin.email }

  await openDevice()
  await openSignedIn('/settings/profile', admin)
  await addPasskey(admin.password)
  await button('I have saved them').click()
  await page.goto(`${portal}/settings/sso`)
  await page.getByText('OpenID Connect', { exact: true }).click()
  await page.getByText(ours.redirect_uri).waitFor()
  await field('Issuer URL').fill(idp.settings.issuer)
  await field('Client ID').fill(idp.settings.client_id)
  await field('Client secret').fill(idp.settings.client_secret)
  await button('Save').click()
  await page.getByText('None yet. Try one in a private window.').waitFor()
  await page.reload()
  expect(await field('Client ID').inputValue()).toBe(idp.settings.client_id)
  await expectAccessibleInBothThemes('sonde-sso-settings')

  await signOutOfPortal()
  const asked = `${portal}/settings/profile?from=mail#sessions`
  await page.goto(asked)
  await button('Use single sign-on').click()
  await heading('Single sign-on').waitFor()
  await field('Email').fill(admin.email)
  await page.reload()
  await button('Continue').click()
  await heading('Your profile').waitFor()
  expect(page.url()).toBe(asked)

  await admin.call(requireSso, { body: { required: true } })
  await signOutOfPortal()
  await button('Use a passkey').click()
  await page.getByText('Your company requires single sign-on').waitFor()

  await page.goto(`${ours.initiate_login_uri}?target_link_uri=/settings/profile`)
  await button(`Continue with ${domain}`).waitFor()
  await page.reload()
  await button(`Continue with ${domain}`).waitFor()
  await expectAccessibleInBothThemes('sonde-login')
  await button(`Continue with ${domain}`).click()
  await reaches('/settings/profile')
})

it('begins again a SAML sign-in from the provider, and goes on to the page in its RelayState', async () => {
  const domain = 'saml.example.test'
  const admin = await newAdmin({ email: `admin@${domain}` })
  await operate(world.server, 'verify-domain', admin.email, domain)
  const { key, certificate } = createSigner()
  const sign_in_url = site.serve('/sso', '<title>Provider</title>')
  const { service_provider: ours } = await admin.call(saveIdentityProvider, {
    body: { entity_id: 'idp', sign_in_url, certificate },
  })
  async function answer(relayState: string, requestId = '') {
    const claims = { issuer: 'idp', audience: ours.entity_id, recipient: ours.acs_url }
    const xml = signXml(responseXml({ ...claims, requestId, nameId: admin.email }), key)
    const form = `<form method="post" action="${ours.acs_url}">
      <input name="SAMLResponse" value="${btoa(xml)}">
      <button name="RelayState" value="${relayState}">Open</button></form>`
    await page.goto(site.serve('/answer', form))
    await button('Open').click()
  }

  await openDevice()
  await answer('/settings/profile?from=tile')
  await button(`Continue with ${domain}`).click()
  await page.waitForURL(`${sign_in_url}?*`)
  const requestId = new URL(page.url()).searchParams.get('RelayState')!
  await answer(requestId, requestId)
  await heading('Your profile').waitFor()
  expect(page.url()).toBe(`${portal}/settings/profile?from=tile`)
})

it('holds a change of address to required single sign-on, on the way in and on the way out', async () => {
  const domain = 'required.example.test'
  const admin = await newAdmin()
  const { db } = world.server.services
  const company_id = admin.company.id
  const provider = { entity_id: domain, sign_in_url: site.origin, certificates: [], required: true }
  await db
    .insertInto('sso_providers')
    .values({ company_id, ...provider })
    .execute()
  async function askFor(email: string) {
    await button('Change address').click()
    await field('New address').fill(email)
    await page
      .getByRole('form', { name: 'Change address' })
      .getByLabel('Current password')
      .fill(admin.password)
    await button('Continue').click()
    return (await world.smtp.next(email)).link.href
  }
  const verify = (name: string) =>
    db
      .insertInto('sso_domains')
      .values({ company_id, domain: name, proof: 'proof', verified_at: world.clock.now() })
      .execute()

  await openDevice()
  await openSignedIn('/settings/profile', admin)
  const out = await askFor('admin@elsewhere.example.test')
  await verify(admin.email.split('@')[1]!)
  await page.goto(out)
  await page.getByText('choose an address in one of its domains').waitFor()
  expect(await button('Try again').count()).toBe(0)
  await button('Continue').click()

  await db.deleteFrom('sso_domains').where('company_id', '=', company_id).execute()
  await verify(domain)
  await page.goto(`${portal}/settings/profile`)
  await page.goto(await askFor(`admin@${domain}`))
  await page.getByText(`Sign in as admin@${domain} to continue.`).waitFor()
})
