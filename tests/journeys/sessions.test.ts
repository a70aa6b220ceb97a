import type { Browser, BrowserContext, Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import { createAccount } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite, type HostSite } from '../support/host-site.ts'
import { statusOf, submitLogin } from '../support/partner-page.ts'
import { startProduct, type Product } from '../support/product.ts'
import { enrol } from '../support/second-factor.ts'
import { MINUTE, twoCustomers } from '../support/sessions.ts'
import { requireSingleSignOn } from '../support/single-sign-on.ts'

const LOGIN = '<sonde-session><sonde-login></sonde-login></sonde-session>'
let site: HostSite
let server: Product
let browser: Browser
let context: BrowserContext

beforeAll(async () => {
  site = await startHostSite()
  server = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
  browser = await launchBrowser()
})
beforeEach(async () => void (context = await browser.newContext()))
afterEach(() => context.close())
afterAll(() => Promise.all([browser?.close(), server?.stop(), site?.stop()]))

async function open(body: string) {
  const page = await context.newPage()
  const script = `<script type="module" src="${server.url}/embed/sonde.js"></script>`
  const html = `<!doctype html><html lang="en"><title>Partner</title>${script}${body}`
  await page.goto(site.serve(`/${crypto.randomUUID()}`, html))
  return page
}

async function consume(page: Page, url: string) {
  await page.evaluate(() => customElements.whenDefined('sonde-session').then(() => {}))
  const element = page.locator('sonde-session')
  return element.evaluate(async (one, given) => (await one.getSession()).consumeUrl(given), url)
}

const companiesIn = (page: Page) =>
  page
    .locator('sonde-session')
    .evaluateAll((all) => all.map((one) => one.session?.$company.get()?.name))
const storedIn = (page: Page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))
const warningIn = (page: Page) => page.getByRole('dialog', { name: 'Are you still there?' })

test('the login shows a link’s failure, and leads to recovery and single sign-on', async () => {
  const page = await open(LOGIN)
  expect(await consume(page, '/page?so=409&own=1')).toBe('/page?own=1')
  await page.getByRole('alert').getByText('Single sign-on failed.').waitFor()
  await page.getByText('Introducing Incidents').waitFor()
  for (const [name, view] of [
    ['Forgot your password?', 'recover'],
    ['Use single sign-on', 'sso'],
  ]) {
    await page.getByRole('button', { name }).click()
    await page
      .locator(`sonde-login[view=${view}]`)
      .getByRole('button', { name })
      .waitFor({ state: 'detached' })
    await page.locator(`sonde-login[view=${view}]`).getByLabel('Email').waitFor()
    await page.locator('sonde-login').evaluate((login) => login.removeAttribute('view'))
  }
  await consume(page, '/?aws_status=successful&aws_subscription=pending')
  await page.getByText(/discover your compromise level in minutes/i).waitFor()
})

test('the login keeps its email through a reload and another screen, until it is accepted', async () => {
  const account = await createAccount(server.url)
  const page = await open(LOGIN)
  const email = page.getByLabel('Email')
  const password = page.getByLabel('Password', { exact: true })
  await email.fill(account.email)
  await password.fill(account.password)
  await expect.poll(() => storedIn(page)).toContain(account.email)
  expect(await storedIn(page)).not.toContain(account.password)

  await page.reload()
  await expect.poll(() => email.inputValue()).toBe(account.email)
  await page.getByRole('button', { name: 'Use single sign-on' }).click()
  await password.waitFor({ state: 'detached' })
  await page.locator('sonde-login').evaluate((login) => login.removeAttribute('view'))
  await password.fill(account.password)
  await password.press('Enter')
  await page.getByRole('button', { name: 'Sign out' }).click()
  await password.waitFor()
  expect(await email.inputValue()).toBe('')
  expect(await storedIn(page)).not.toContain(account.email)
})

test('a 202 leads to the code, and a page without the password leads back', async () => {
  const account = await createAccount(server.url)
  await enrol(account)
  const page = await open(LOGIN)
  await submitLogin(page, account)
  await page.getByLabel('Verify Code').waitFor()
  expect((await storedIn(page)) + (await page.content())).not.toContain(account.password)
  const fresh = await open('<sonde-login view="2fa"></sonde-login>')
  await fresh.getByLabel('Password', { exact: true }).waitFor()
})

test('a 302 posts the hidden form, without the password, and reaches the provider', async () => {
  const provider = site.serve('/provider', '<h1>Provider</h1>')
  const account = await requireSingleSignOn(server, provider)
  const page = await open(LOGIN)
  const posted = page.waitForRequest(`${server.url}/api/v1/login`)
  await submitLogin(page, account)
  const fields = new URLSearchParams((await posted).postData())
  expect(fields.get('email')).toBe(account.email)
  expect([...fields.values()]).not.toContain(account.password)
  await page.waitForURL((url) => url.href.startsWith(provider), { waitUntil: 'commit' })
})

test('an idle session warns once a page, hears real input from any tab, and ends', async () => {
  await context.clock.install()
  const first = await open(LOGIN)
  // The socket opens with the rest of what a signed-in session runs.
  const sockets = [first.waitForEvent('websocket')]
  await submitLogin(first, await createAccount(server.url))
  context.once('page', (page) => sockets.push(page.waitForEvent('websocket')))
  const panel = '<sonde-threat-timeline></sonde-threat-timeline>'
  const second = await open(`<div hidden>${panel}</div>${panel}${panel}`)
  await Promise.all(sockets)

  await context.clock.fastForward(20 * MINUTE)
  // A panel may open the socket before the code that listens for input has arrived.
  let x = 0
  await expect.poll(() => second.mouse.move(++x, 5).then(() => storedIn(first))).toContain(' input')
  await context.clock.fastForward(20 * MINUTE)
  await first.evaluate(() => document.dispatchEvent(new KeyboardEvent('keydown')))
  expect(await warningIn(first).count()).toBe(0)
  await context.clock.fastForward(8 * MINUTE)
  for (const tab of [first, second]) await warningIn(tab).waitFor()
  expect(await second.locator('dialog').count()).toBe(1)

  await second.getByRole('button', { name: 'Stay signed in' }).click()
  await warningIn(first).waitFor({ state: 'detached' })
  await second.close()
  await context.clock.fastForward(30 * MINUTE)
  await first.getByText('You were signed out after 30 minutes of inactivity.').waitFor()
})

test('getToken shows two customers side by side, follows company, and reports a throw', async () => {
  const { north, south, mint } = await twoCustomers(server)
  await context.exposeFunction('mint', mint)
  const sessions = [north, south].map(
    ({ uuid }) =>
      `<sonde-session company="${uuid}"><sonde-company-banner></sonde-company-banner></sonde-session>`,
  )
  const page = await open(`${sessions.join('')}<script>
    addEventListener('sonde-error', ({ detail }) => (document.title = detail.code))
    for (const one of document.querySelectorAll('sonde-session')) one.getToken = ({ company }) => mint(company)
  </script>`)
  await expect.poll(() => companiesIn(page)).toEqual(['North', 'South'])
  await page.getByText('South').first().waitFor()
  await page.mouse.move(5, 5)
  expect(await storedIn(page)).toBe('[{},{}]')

  const left = page.locator('sonde-session').first()
  await left.evaluate((one, uuid) => (one.company = uuid), south.uuid)
  await expect.poll(() => companiesIn(page)).toEqual(['South', 'South'])
  await left.evaluate(
    (one, company) => void Object.assign(one, { company, getToken: () => JSON.parse('') }),
    north.uuid,
  )
  await expect.poll(() => page.title()).toBe('get_token_failed')
  expect(await statusOf(left)).toBe('signed-out')
  expect(await companiesIn(page)).toEqual([undefined, 'South'])
})

test('two tabs hold two customers across a reload', async () => {
  const { north, south, mint } = await twoCustomers(server)
  const tabs = []
  for (const { uuid, name } of [north, south]) {
    const page = await open(LOGIN)
    await consume(page, `/?msp_auth_token=${await mint(uuid)}&supervised-company=${uuid}`)
    await expect.poll(() => companiesIn(page)).toEqual([name])
    tabs.push(page)
  }
  for (const tab of tabs) await tab.reload()
  await expect.poll(() => Promise.all(tabs.map(companiesIn))).toEqual([['North'], ['South']])
})
