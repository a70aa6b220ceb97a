import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { version } from '../../package.json'
import { startHostSite } from '../support/host-site.ts'
import { newAccount } from '../support/new-account.ts'
import { partnerSite, submitLogin } from '../support/partner-page.ts'
import { freePort } from '../support/ports.ts'

const partner = partnerSite()
const PANELS = '<sonde-status></sonde-status><sonde-incidents></sonde-incidents>'
const STRANGER = { email: 'nobody@sonde.example', password: 'Not-the-password-1' }
const UNREACHABLE = 'The server cannot be reached'

/** Two sessions with three elements each, and a record of their errors. */
function twoSessions(attributes = '', script = '') {
  const session = `<sonde-session ${attributes}><sonde-login></sonde-login>${PANELS}</sonde-session>`
  return `${session}${session}<script>
    window.codes = []
    addEventListener('sonde-error', ({ detail }) => codes.push(detail.code))
    for (const session of document.querySelectorAll('sonde-session')) { ${script} }
  </script>`
}

const ours = (logged: string[]) => logged.filter((line) => line.startsWith('[sonde:'))
const withBase = (apiBase: string) => partner.open(twoSessions(`api-base="${apiBase}"`))
const withGetToken = (body: string) =>
  partner.open(twoSessions('', `session.getToken = () => { ${body} }`))

async function trySigningIn(page: Page, shown: string) {
  for (const session of await page.locator('sonde-session').all()) {
    await submitLogin(session, STRANGER)
    await session.locator('sonde-login').getByText(shown).waitFor()
  }
}

async function retryPanels(page: Page, shown: string) {
  for (const panel of await page.locator('sonde-incidents').all()) {
    await panel.getByRole('button', { name: 'Try again' }).first().click()
    await panel.getByText(shown).first().waitFor()
  }
}

const MISTAKES = {
  'an api-base that is no address': {
    open: () => withBase('sonde.example'),
    line: () => /^\[sonde:invalid_api_base\].*https:\/\/sonde\.example/,
    persist: (page) => retryPanels(page, 'Set api-base'),
  },
  'an api-base where nothing listens': {
    open: async () => withBase(`http://127.0.0.1:${await freePort()}`),
    line: () => /^\[sonde:server_unreachable\].*127\.0\.0\.1.*Check api-base/,
    persist: (page) => trySigningIn(page, UNREACHABLE),
  },
  'an api-base of the page’s own server': {
    open: () => withBase(partner.site.origin),
    line: () => /^\[sonde:not_sonde\].*Set api-base/,
    persist: (page) => trySigningIn(page, 'Something went wrong'),
  },
  'an api-base of another server': {
    open: () => withBase(partner.site.origin.replace('localhost', '127.0.0.1')),
    line: () => /^\[sonde:not_sonde\].*Set api-base/,
    persist: (page) => trySigningIn(page, UNREACHABLE),
  },
  'an api-base with a wrong path': {
    open: () => withBase(`${partner.product.url}/api`),
    line: () => new RegExp(`^\\[sonde:wrong_api_path\\].*api-base to ${partner.product.url}\\.$`),
  },
  'an http api-base on an https page': {
    async open() {
      const address = partner.site.origin.replace('http:', 'https:')
      let body = ''
      const serve = (_path: string, html: string) => ((body = html), address)
      return partner.open(twoSessions('api-base="http://sonde.example"'), {
        site: { ...partner.site, serve },
        async before(page) {
          await page.context().grantPermissions(['local-network-access'])
          await page.route('http://sonde.example/**', (route) => route.abort())
          await page.route(address, (route) => route.fulfill({ contentType: 'text/html', body }))
        },
      })
    },
    line: () => /^\[sonde:insecure_api_base\].*over https/,
    persist: (page) => trySigningIn(page, UNREACHABLE),
  },
  'an origin that is not allowed': {
    async open() {
      const site = await startHostSite()
      onTestFinished(site.stop)
      return partner.open(twoSessions(), { site })
    },
    line: (page) =>
      new RegExp(`^\\[sonde:origin_not_allowed\\].*${new URL(page.url()).origin} to SONDE_ALLOWED`),
    persist: (page) => trySigningIn(page, 'This site may not use'),
  },
  'a getToken that throws': {
    open: () => withGetToken('throw new Error("partner-secret")'),
    line: () => /^\[sonde:get_token_failed\](?!.*partner-secret).*msp_auth_token/,
    persist: (page) => retryPanels(page, 'could not get a token'),
  },
  'a getToken that returns nothing': {
    open: () => withGetToken(''),
    line: () => /^\[sonde:get_token_failed\].*msp_auth_token/,
    persist: (page) => retryPanels(page, 'could not get a token'),
  },
  'a second version': {
    async open() {
      const opened = await partner.open(twoSessions())
      const loader = await (await fetch(`${partner.product.url}/embed/sonde.js`)).text()
      const content = loader.replaceAll(version, '99.0.0')
      await opened.page.addScriptTag({ type: 'module', content })
      return opened
    },
    line: () => /^\[sonde:version_clash\].*99\.0\.0.*Load only one/,
  },
  'a message that Sonde does not have': {
    open: () => partner.open(twoSessions('', `session.messages = { en: { 'Sign In': 'Go' } }`)),
    line: () => /^\[sonde:unknown_message\].*"Sign In".*template\.json/,
  },
  'a malformed message': {
    open: () => partner.open(twoSessions('', `session.messages = { en: { Email: '{' } }`)),
    line: () => /^\[sonde:invalid_message\].*"Email" is not valid/,
    persist: (page) => trySigningIn(page, 'Invalid email or password'),
  },
}

test.each(Object.entries(MISTAKES))('%s gets one line and an event', async (_, mistake) => {
  const { page, logged, exceptions } = await mistake.open()
  const expected = [expect.stringMatching(mistake.line(page))]
  await expect.poll(() => ours(logged)).toEqual(expected)
  await page.getByLabel('Email').nth(1).waitFor()
  if ('persist' in mistake) await mistake.persist(page)
  const [, code] = /sonde:(\w+)/.exec(ours(logged)[0])!
  expect(await page.evaluate('codes')).toContain(code)
  expect([ours(logged), exceptions]).toEqual([expected, []])
})

test('an api-base that ends in /api/v1 is understood', async () => {
  const { page, logged } = await withBase(`${partner.product.url}/api/v1/`)
  await submitLogin(page.locator('sonde-session').first(), await newAccount(partner.product.url))
  await page.getByText('You are signed out').first().waitFor({ state: 'detached' })
  expect([ours(logged), await page.evaluate('codes')]).toEqual([[], []])
})

test('a partner’s messages reword elements and refusals, as text, and may change', async () => {
  const messages = {
    fr: { 'Sign in': '<b>Entrer</b>', 'Invalid email or password': 'Identifiants incorrects' },
    es: { 'Sign in': 'Acceder' },
    ar: { 'Sign in': 'دخول' },
  }
  const { page, logged } = await partner.open(
    `<sonde-session lang="fr-CA"><sonde-login></sonde-login></sonde-session>
    <script>document.querySelector('sonde-session').messages = ${JSON.stringify(messages)}</script>`,
    { headers: { 'content-security-policy': `script-src 'unsafe-inline' ${partner.product.url}` } },
  )
  const login = page.locator('sonde-login')
  async function shows(name: string, lang: string, dir: string) {
    await login.getByRole('button', { name, exact: true }).waitFor()
    const root = login.locator('.sonde-root')
    expect(await root.evaluate((one) => [one.lang, one.dir])).toEqual([lang, dir])
  }

  await shows('<b>Entrer</b>', 'fr-CA', 'ltr')
  await trySigningIn(page, 'Identifiants incorrects')
  await login.evaluate((one) => (one.lang = 'ar'))
  await shows('دخول', 'ar', 'rtl')
  await login.evaluate((one) => (one.lang = 'es'))
  await shows('Acceder', 'es', 'ltr')
  await login.getByLabel('Contraseña', { exact: true }).waitFor()
  await login.evaluate((one) => one.removeAttribute('lang'))
  await page.locator('sonde-session').evaluate((one) => (one.messages = undefined))
  await shows('Sign in', 'en', 'ltr')
  expect(ours(logged)).toEqual([])
})
