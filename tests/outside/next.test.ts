import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import ts from 'typescript'
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest'
import library from '../../package.json'
import { createAccount } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { emptyFolder, install, outsideEnvironment, pack, run } from '../support/outside.ts'
import { createPartner } from '../support/partner.ts'
import { freePort } from '../support/ports.ts'
import { startProduct, type Product } from '../support/product.ts'

// The App Router brings its own React 19, and the Pages Router uses the one that is installed.
const PACKAGES = {
  next: '^16',
  react: '^18',
  'react-dom': '^18',
  '@types/react': '^18',
  '@types/node': '^20',
  typescript: library.devDependencies.typescript,
}
/** Next.js then calls nobody. */
const QUIET = { NEXT_TELEMETRY_DISABLED: '1', NEXT_IGNORE_INCORRECT_LOCKFILE: '1' }

const folder = emptyFolder('next')
let browser: Browser, product: Product, origin: string
let stopNext: (() => Promise<unknown>) | undefined
let problems: string[] = []

function next(args: string[], variables = {}) {
  const child = spawn(process.execPath, ['node_modules/next/dist/bin/next', ...args], {
    cwd: folder,
    env: { ...outsideEnvironment(), ...QUIET, ...variables },
  })
  let said = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text))
  return { child, ended: once(child, 'close'), said: () => said }
}

async function buildApp() {
  const apps = join(import.meta.dirname, 'apps')
  cpSync(join(apps, 'next'), folder, { recursive: true })
  cpSync(join(apps, 'react/typed.tsx'), join(folder, 'typed.tsx'))
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: PACKAGES }))
  const [{ tarball }] = await Promise.all([pack(), install(folder)])
  await install(folder, tarball)
  const { ended, said } = next(['build'])
  expect((await ended)[0], said()).toBe(0)
}

function textsIn(path: string, ending: RegExp) {
  return readdirSync(join(folder, path), { recursive: true, encoding: 'utf8' })
    .filter((name) => ending.test(name))
    .map((name) => readFileSync(join(folder, path, name), 'utf8'))
}

async function open(path: string) {
  const page = await (await browser.newContext()).newPage()
  const tokens: string[] = []
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  page.on('request', (call) => call.url() === `${origin}/token` && tokens.push(call.url()))
  const html = await (await page.goto(origin + path))!.text()
  return { page, html, tokens }
}

beforeAll(async () => {
  await buildApp()
  const port = await freePort()
  origin = `http://localhost:${port}`
  product = await startProduct({ SONDE_ALLOWED_ORIGINS: origin })
  const partner = await createPartner(product)
  const { child, ended, said } = next(['start', '-H', '127.0.0.1', '-p', String(port)], {
    SONDE_URL: product.url,
    PARTNER_KEY: partner.key,
    CUSTOMER: (await partner.addCompany()).uuid,
  })
  stopNext = () => (child.kill(), ended)
  browser = await launchBrowser()
  await vi.waitFor(() => expect(said()).toContain('Ready'), 60_000)
}, 600_000)

afterEach(async () => {
  const seen = problems
  await Promise.all(browser.contexts().map((context) => context.close()))
  problems = []
  expect(seen).toEqual([])
})

afterAll(async () => {
  await browser?.close()
  await Promise.all([stopNext?.(), product?.stop()])
})

describe.each([
  ['/app-router', 'React 19'],
  ['/pages-router', 'React 18'],
])('%s, on %s', (path, react) => {
  const HEARD = 'Test Technician, login, ref function'

  it('keeps getToken, properties and handlers through hydration', async () => {
    const { page, html, tokens } = await open(path)
    expect(html).toMatch(/<sonde-status [^>]*period="last-7-days"/)
    expect(await page.locator('h1').first().textContent()).toBe(react)
    await expect.poll(() => page.locator('output').textContent()).toBe(HEARD)
    await page.locator('sonde-status .sonde-root').waitFor()

    const card = page.locator('sonde-notification-card.card')
    expect(await card.getAttribute('lang')).toBe('en-GB')
    // The second press needs the newest handler, and the third finds none.
    for (const presses of [1, 2, 2]) {
      await card.getByRole('button', { name: 'Acknowledge' }).click()
      await card.getByText(`${presses} presses`).waitFor()
    }
    expect(await card.getAttribute('lang')).toBe(null)
    expect(tokens).toHaveLength(1)
  })

  it('holds back markup whose tags are defined before it is hydrated', async () => {
    const { page } = await open(`${path}?late`)
    await page.locator('#early').getByLabel('Email').waitFor()
    await page.waitForLoadState('networkidle')
    expect(await page.locator('#late input').count()).toBe(0)
    const inner = page.locator('sonde-session sonde-session')
    expect(await inner.evaluate((element) => element.session.$status.get())).toBe('unconfigured')

    await page.evaluate(() => dispatchEvent(new Event('hydrate')))
    await expect.poll(() => page.locator('output').textContent()).toBe(HEARD)
    await page.locator('#late').getByLabel('Email').waitFor()
  })
})

it('signs in from a server component, and stays so after Back and reload', async () => {
  const account = await createAccount(product.url)
  const { page } = await open('/')
  await page.getByLabel('Work address').fill(account.email)
  await page.getByLabel('Password', { exact: true }).fill(account.password)
  await page.keyboard.press('Enter')
  await page.getByText('You are signed in').waitFor()
  await page.goto(`${origin}/app-router`)
  await page.getByText('0 presses').waitFor()
  for (const move of [() => page.goBack(), () => page.reload()]) {
    await move()
    await page.getByText('You are signed in').waitFor()
  }
})

it('draws a plain tag too', async () => {
  await (await open('/tags')).page.getByText('A plain tag').waitFor()
})

it('sends the browser no tag that the app does not import', () => {
  const code = textsIn('.next/static', /\.js$/).join('\n')
  const isSent = (name: string) => new RegExp(`tag:\\s*"sonde-${name}"`).test(code)
  expect(['login', 'status', 'api-keys', 'audit-log', 'playground'].filter(isSent)).toEqual([
    'login',
    'status',
  ])
})

it('imports each dependency that it declares, and bundles only emotion', () => {
  const built = 'node_modules/sonde-elements/dist'
  const imported = textsIn(built, /\.js$/)
    .flatMap((code) => ts.preProcessFile(code).importedFiles)
    .flatMap(({ fileName }) => /^(@[^/]+\/)?[^./][^/]*/.exec(fileName)?.[0] ?? [])
  const declared = Object.keys({ ...library.dependencies, ...library.peerDependencies })
  expect([...new Set(imported)].sort()).toEqual(declared.sort())

  const bundled = textsIn(built, /^THIRD-PARTY/)[0]!.match(/(?<=^## )\S+/gm)!
  expect(bundled.filter((name) => !name.startsWith('@emotion/'))).toEqual(['stylis'])
})

it('has a client in plain Node, with a method for each documented operation', async () => {
  const script = `
    import { createClient } from 'sonde-elements/core'
    import 'sonde-elements/react'
    const sonde = createClient({ apiBase: '${product.url}' })
    const { paths } = await sonde.getApiDocument()
    const names = Object.values(paths).flatMap(Object.values).map((one) => one.operationId)
    console.log(JSON.stringify([Object.keys(sonde), names]))`
  const [methods, documented] = JSON.parse(
    await run(folder, 'node', '--input-type=module', '-e', script),
  )
  expect(methods.sort()).toEqual(documented.sort())
})
