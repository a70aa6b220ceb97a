import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { version } from '../../package.json'
import { elementFolders } from '../../scripts/build/element-folders.ts'
import { newAccount } from '../support/new-account.ts'
import { EVERY_ELEMENT, everyElementDrawn, partnerSite } from '../support/partner-page.ts'
import { submitLogin } from '../support/partner-page.ts'

const run = promisify(execFile)
const partner = partnerSite()
const LOGIN = '<sonde-login></sonde-login>'

test('a second copy changes nothing, and another version is reported', async () => {
  const { page, exceptions, logged } = await partner.open(LOGIN)
  const first = await page.evaluateHandle(() => customElements.get('sonde-login'))
  const url = `${partner.product.url}/embed/sonde.js`
  await page.addScriptTag({ type: 'module', url: `${url}?again` })
  expect(logged).toEqual([])

  const loader = await (await fetch(url)).text()
  await page.addScriptTag({ type: 'module', content: loader.replaceAll(version, '99.0.0') })
  await expect.poll(() => logged).toEqual([expect.stringMatching(/version_clash.*99\.0\.0/)])
  expect(await first.evaluate((tag) => tag === customElements.get('sonde-login'))).toBe(true)
  await page.getByLabel('Email').waitFor()
  expect(exceptions).toEqual([])
})

test('every element is styled under a strict CSP with Trusted Types', async () => {
  const { url } = partner.product
  const policy = `default-src 'self' ${url} ${url.replace('http', 'ws')}; require-trusted-types-for 'script'; trusted-types 'none'`
  const { page, exceptions } = await partner.open(EVERY_ELEMENT, {
    headers: { 'content-security-policy': policy },
    before: (page) =>
      page.addInitScript(() => {
        const violations: string[] = (window.violations = [])
        addEventListener('securitypolicyviolation', (event) => {
          violations.push(`${event.violatedDirective} ${event.blockedURI} ${event.sourceFile}`)
        })
      }),
  })
  const field = page.locator('sonde-login').getByLabel('Email')
  expect(await field.evaluate((input) => getComputedStyle(input).borderRadius)).toBe('8px')

  await submitLogin(page, await newAccount(url))
  await page.getByRole('button', { name: 'Load sample data' }).first().click()
  await everyElementDrawn(page)
  expect(await page.evaluate(() => window.violations)).toEqual([])
  expect(exceptions).toEqual([])
})

test.each([
  ['its view', '**/chunks/login-*'],
  ['the shared code', '**/chunks/mount-*'],
])('an element that lost %s offers a retry that fetches it again', async (_part, lost) => {
  const { page } = await partner.open(LOGIN, {
    before: (page) => page.route(lost, (route) => route.fulfill({ status: 404 })),
  })
  const retry = page.getByRole('alert').getByRole('button', { name: 'Try again' })
  await retry.waitFor()
  await page.unroute(lost)
  await retry.click()
  await page.getByLabel('Email').waitFor()
  expect(await retry.count()).toBe(0)
})

test('a later screen whose code was lost offers a retry that fetches it again', async () => {
  const { page } = await partner.open(LOGIN)
  await page.getByLabel('Email').waitFor()
  await page.route('**/chunks/*', (route) => route.fulfill({ status: 404 }))
  await page.getByRole('button', { name: 'Sign up' }).click()
  const retry = page.getByRole('alert').getByRole('button', { name: 'Try again' })
  await retry.waitFor()
  await page.unroute('**/chunks/*')
  await retry.click()
  await page.getByLabel('Company name').waitFor()
})

test('an element gives up on code that has not come in two minutes', async () => {
  const { page } = await partner.open(LOGIN, {
    before: async (page) => {
      await page.clock.install()
      await page.route('**/chunks/login-*', () => {})
    },
  })
  await page.clock.fastForward(60_000)
  expect(await page.getByRole('alert').count()).toBe(0)
  await page.clock.fastForward(60_000)
  await page.getByRole('button', { name: 'Try again' }).waitFor()
})

test('every entry of the npm package imports in plain Node', async () => {
  await run(process.execPath, ['--import', 'tsx', 'scripts/build.ts', 'library'])
  const entries = ['', '/core', ...elementFolders().map((name) => `/${name}`)]
  const script = `
    for (const entry of ${JSON.stringify(entries)}) await import('sonde-elements' + entry)
    console.log(typeof (await import('sonde-elements/core')).createSession)`
  const { stdout } = await run(process.execPath, ['--input-type=module', '--eval', script])
  expect(stdout.trim()).toBe('function')
})
