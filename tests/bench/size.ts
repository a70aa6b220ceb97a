import { gzipSync } from 'node:zlib'
import { loadSample } from '../../src/contract/api/sample.ts'
import { createAccount, type Account } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { startProduct } from '../support/product.ts'
import { countBytes } from './support/loaded-bytes.ts'
import { bytesInReactApp, bytesToSignIn } from './support/login-bytes.ts'

const KB = 1000
const PICTURE = /JSON\.parse\(`\{"layouts"[^`]*`\)/
/** A panel may wait until it is in view, so the window holds the whole dashboard. */
const WHOLE_PAGE = { width: 1440, height: 6000 }

const site = await startHostSite()
const product = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
const browser = await launchBrowser()

/** A budget that is known to be missed is still reported as over. The run fails past `ceiling`. */
function report(what: string, bytes: number, budget?: number, ceiling = budget) {
  const isOver = budget !== undefined && !(bytes <= budget)
  const verdict = budget ? `${isOver ? 'OVER' : 'within'} ${budget}` : ''
  console.log(`  ${what.padEnd(48)}${String(bytes).padStart(7)}  ${verdict}`)
  if (ceiling !== undefined && !(bytes <= ceiling)) process.exitCode = 1
}

async function newPage() {
  const page = await browser.newPage({ viewport: WHOLE_PAGE })
  page.setDefaultTimeout(120_000)
  const script = `<script type="module" src="${product.url}/embed/sonde.js"></script>`
  const open = (body: string) =>
    page.goto(site.serve('/', `<!doctype html><html lang="en">${script}<body>${body}`), {
      waitUntil: 'domcontentloaded',
    })
  return { page, open }
}

/** Every chunk is held back, so the form must come from the loader alone. */
async function firstPaint() {
  const { page, open } = await newPage()
  await page.route('**/embed/chunks/**', () => {})
  const reply = page.waitForResponse('**/embed/sonde.js')
  await open('<sonde-login></sonde-login>')
  const loader = await (await reply).text()
  await page.getByLabel('Email').fill('test@example.com')
  await page.close()
  const size = (code: string) => gzipSync(code, { level: 9 }).length
  report('Before the login can be typed in', size(loader), 10 * KB)
  report("  the loader, less the login's picture", size(loader.replace(PICTURE, '')), 5 * KB)
}

async function scriptTag(user: Account) {
  const { page, open } = await newPage()
  const loaded = countBytes(page)
  const login = await bytesToSignIn(page, () => open('<sonde-login></sonde-login>'), loaded, user)
  report('The whole login, from the script tag', login, 100 * KB)

  async function drawn() {
    await page.locator('canvas').first().waitFor()
    await page.locator('[part=loading]').first().waitFor({ state: 'detached' })
    await page.waitForLoadState('networkidle')
    return loaded()
  }
  await page.evaluate(() => document.body.append(document.createElement('sonde-threat-timeline')))
  const timeline = await drawn()
  report('The timeline, beyond that', timeline - login, 75 * KB)

  // A route turns the cache off, so this page fetches everything again.
  await open('<sonde-dashboard></sonde-dashboard>')
  report("The dashboard's first view, from the script tag", (await drawn()) - timeline, 220 * KB)
  await page.close()
}

try {
  const account = await createAccount(product.url)
  await account.call(loadSample)
  console.log('Gzipped bytes that Chromium loads')
  await firstPaint()
  await scriptTag(account)
  const app = await bytesInReactApp(browser, site, product.url, account)
  report('The whole login, in an app that has React', app.signingIn, 35 * KB, 38.5 * KB)
  report('  once signed in: idle warning, live updates', app.afterwards)
} finally {
  await Promise.all([browser.close(), product.stop(), site.stop()])
}
