import { gzipSync } from 'node:zlib'
import { API_PREFIX } from '../../src/core/wire/endpoint.ts'
import { loadSample } from '../../src/core/wire/sample.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { newAccount } from '../support/new-account.ts'
import { startProduct } from '../support/product.ts'

const KB = 1000

const site = await startHostSite()
const product = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
const browser = await launchBrowser()

/** Walks a partner's page, and counts the gzipped bytes of each script and sheet that it loads. */
async function measure() {
  const page = await browser.newPage()
  const sizes: Promise<number>[] = []
  page.on('response', (response) => {
    if (!['script', 'stylesheet', 'font'].includes(response.request().resourceType())) return
    sizes.push(response.body().then((body) => gzipSync(body, { level: 9 }).length))
  })
  const loaded = async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0)
  const add = (tag: string) =>
    page.evaluate((name) => document.body.append(document.createElement(name)), tag)

  const script = `<script type="module" src="${product.url}/embed/sonde.js"></script>`
  await page.goto(site.serve('/', `<!doctype html><html lang="en">${script}<body>`))
  const loader = await loaded()

  const { email, password, company } = await newAccount(product.url)
  await add('sonde-login')
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password', { exact: true }).fill(password)
  const signedIn = page.waitForResponse(
    (response) => response.url().endsWith('/sign_in') && response.status() === 200,
  )
  await page.keyboard.press('Enter')
  const { token } = await (await signedIn).json()
  const login = await loaded()

  const path = loadSample.path
    .replace(':companyId', `${company.id}`)
    .replace(':companyUuid', company.uuid)
  const sample = await fetch(product.url + API_PREFIX + path, {
    method: loadSample.method,
    headers: { authorization: `Bearer ${token}` },
  })
  if (!sample.ok) throw new Error(`The sample did not load: ${await sample.text()}`)
  await add('sonde-threat-timeline')
  await page.locator('canvas').first().waitFor({ timeout: 120_000 })

  return [
    { what: 'The loader', bytes: loader, budget: 5 * KB },
    { what: 'A working login, in all', bytes: login, budget: 105 * KB },
    { what: 'The timeline, beyond that', bytes: (await loaded()) - login, budget: 75 * KB },
  ]
}

try {
  console.log('Gzipped bytes that Chromium loads')
  for (const { what, bytes, budget } of await measure()) {
    const verdict = bytes > budget ? 'OVER' : 'within'
    console.log(`  ${what.padEnd(28)}${String(bytes).padStart(7)}  ${verdict} ${budget}`)
    if (bytes > budget) process.exitCode = 1
  }
} finally {
  await Promise.all([browser.close(), product.stop(), site.stop()])
}
