import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import library from '../../package.json'
import { elementFolders } from '../../scripts/build/element-folders.ts'
import server from '../../server/package.json'
import { loadSample } from '../../src/contract/api/sample.ts'
import { createAccount, type Account } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { copyOfSources, gitUrl, install, pack, run } from '../support/outside.ts'
import { createPartner } from '../support/partner.ts'
import { everyElementDrawn, submitLogin } from '../support/partner-page.ts'
import { freePort } from '../support/ports.ts'
import { startProduct, type Product } from '../support/product.ts'
import { startVite, writeApp, type Framework } from './vite-app.ts'

const APPS: [Framework, 'npm pack' | 'a git URL'][] = [
  ['React 19', 'npm pack'],
  ['Vue 3', 'npm pack'],
  ['React 18', 'a git URL'],
]
const SERVER_ONLY = Object.keys(server.dependencies).filter(
  (name) => !(name in library.dependencies),
)
const INSTALL_MS = 900_000

let browser: Browser, product: Product, account: Account, port: number
let packed: Awaited<ReturnType<typeof pack>>
let specs: Record<string, string>
let mintToken: () => Promise<object>
let problems: string[] = []

async function open(name: string) {
  const page = await (await browser.newContext()).newPage()
  page.setDefaultTimeout(90_000)
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  return { page, visit: () => page.goto(`http://localhost:${port}/${name}.html`) }
}

beforeAll(async () => {
  const packing = Promise.all([pack(), gitUrl()])
  port = await freePort()
  product = await startProduct({ SONDE_ALLOWED_ORIGINS: `http://localhost:${port}` })
  account = await createAccount(product.url)
  const partner = await createPartner(product)
  const company = await partner.addCompany()
  mintToken = () => partner.mint(company)
  browser = await launchBrowser()
  const [result, repository] = await packing
  packed = result
  specs = { 'npm pack': packed.tarball, 'a git URL': repository }
}, INSTALL_MS)

afterEach(async () => {
  const seen = problems
  await Promise.all(browser.contexts().map((context) => context.close()))
  problems = []
  expect(seen).toEqual([])
})

afterAll(() => Promise.all([browser?.close(), product?.stop()]))

it('packs the build, a README and the licence, and nothing of the server', () => {
  const expected = ['dist/index.js', 'dist/index.d.ts', 'README.md', 'LICENSE']
  expect(packed.files).toEqual(expect.arrayContaining(expected))
  expect(packed.files.filter((path) => /^(server|tests|demo)\//.test(path))).toEqual([])
})

it('builds nothing on an install in the checkout itself', async () => {
  const sources = await copyOfSources()
  const said = await install(sources, '--package-lock-only', '--foreground-scripts')
  expect(said).toContain('prepare')
  expect(existsSync(join(sources, 'dist'))).toBe(false)
})

describe.each(APPS)('in a %s app, installed from %s', (framework, source) => {
  let folder: string

  beforeAll(async () => {
    folder = writeApp(framework, product.url)
    await install(folder, specs[source]!)
  }, INSTALL_MS)

  it('brings no server dependency and one React', () => {
    const paths = Object.keys(
      JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')).packages,
    )
    const names = paths.map((path) => path.split('node_modules/').at(-1)!)
    expect(names.filter((name) => [server.name, ...SERVER_ONLY].includes(name))).toEqual([])
    expect(names.filter((name) => name === 'react')).toHaveLength(1)
  })

  it('imports every entry in plain Node', async () => {
    const script = `
      for (const name of ${JSON.stringify(elementFolders())}) await import('sonde-elements/' + name)
      await import('sonde-elements')
      console.log(typeof (await import('sonde-elements/core')).createSession)`
    expect(await run(folder, 'node', '--input-type=module', '-e', script)).toBe('function\n')
  })

  it('type-checks, and refuses a wrong attribute, property or event detail', async () => {
    expect(await run(folder, 'npm', 'run', '--silent', 'check')).toBe('')
  })

  describe('once built', () => {
    beforeAll(async () => {
      await run(folder, 'npm', 'run', 'build')
      return startVite(folder, 'preview', port)
    }, INSTALL_MS)

    it.each(['npm', 'script'])('signs in, sets properties and hears events (%s)', async (name) => {
      const { page, visit } = await open(name)
      const embedded: string[] = []
      page.on('request', (call) => call.url().includes('/embed/') && embedded.push(call.url()))
      await visit()
      await page.getByText('Badge for nothing').waitFor()
      await submitLogin(page, account)
      await page.getByText(`Badge for ${account.email}`).waitFor()
      await page.getByRole('button', { name: 'Acknowledge' }).click()
      await page.getByText('Badge for card-7').waitFor()
      expect(embedded.length > 0).toBe(name === 'script')
    })

    it("runs the playground's snippet with a login", async () => {
      const { page, visit } = await open('login')
      await visit()
      await submitLogin(page, account)
      await page.getByText('No traffic in this period').waitFor()
    })

    it("runs the playground's snippet with getToken", async () => {
      const { page, visit } = await open('token')
      await page.route('**/token', async (route) => route.fulfill({ json: await mintToken() }))
      await visit()
      await page.getByText('No traffic in this period').waitFor()
    })
  })

  // Only React's development build warns, so this goes through the development server.
  if (framework === 'React 19') {
    it('draws every tag with no console error', async () => {
      const withData = await createAccount(product.url)
      await withData.call(loadSample)
      onTestFinished(await startVite(folder, 'dev', port))
      const { page, visit } = await open('everything')
      await visit()
      await submitLogin(page, withData)
      await everyElementDrawn(page)
      await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' })
      expect(await page.getByText('This could not be shown').count()).toBe(0)
    })
  }
})
