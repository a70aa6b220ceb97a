import type { Browser, BrowserContext, Page } from 'puppeteer-core'
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
} from 'vitest'
import { startMarketplaceListing } from '../../demo/marketplace-listing/start.ts'
import { startPartnerConsole } from '../../demo/partner-console/start.ts'
import { createGateway } from '../../src/contract/api/gateways.ts'
import { loadSample } from '../../src/contract/api/sample.ts'
import { createAccount, type Account } from '../support/api.ts'
import { BUYER_ACCOUNT } from '../support/aws-metering.ts'
import { ask } from '../support/dns.ts'
import { startExample } from '../support/examples.ts'
import { chartPainted, find, launchFirefox, press, submit } from '../support/firefox.ts'
import { startHostSite, type HostSite } from '../support/host-site.ts'
import { DRAWN_TAGS, EVERY_ELEMENT } from '../support/partner-page.ts'
import { PASSWORD } from '../support/portal.ts'
import { startProduct, type Product } from '../support/product.ts'

// An example's start, with its sample data, counts towards its test's time.
const EXAMPLE = { timeout: 360_000 }

let browser: Browser, context: BrowserContext, page: Page
let faults: string[]

const heading = (name: string, within?: string) => find(page, 'h1, h2, h3', name, within)
const signIn = ({ email, password }: { email: string; password: string }) =>
  submit(page, { Email: email, Password: password })

beforeAll(async () => void (browser = await launchFirefox()))
beforeEach(async () => {
  faults = []
  context = await browser.createBrowserContext()
  page = await context.newPage()
  page.setDefaultTimeout(120_000)
  page.on('pageerror', (error) => faults.push(String(error)))
  page.on('console', (line) => line.type() === 'error' && faults.push(line.text()))
})
afterEach(async () => {
  await context.close()
  expect(faults).toEqual([])
})
afterAll(() => browser?.close())

describe('from the script tag, on another site', () => {
  let site: HostSite, product: Product, account: Account

  function open(body: string, headers?: Record<string, string>) {
    const html = `<!doctype html><html lang="en"><title>Partner</title>
      <script type="module" src="${product.url}/embed/sonde.js"></script>${body}`
    return page.goto(site.serve('/', html, headers))
  }

  beforeAll(async () => {
    site = await startHostSite()
    product = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
    account = await createAccount(product.url)
    await account.call(loadSample)
  })
  afterAll(() => Promise.all([product?.stop(), site?.stop()]))

  test('a person signs in by keyboard and is still signed in after a reload', async () => {
    const { href } = new URL(site.origin)
    await open('<sonde-login></sonde-login><sonde-status period="last-7-days"></sonde-status>')
    await (await find(page, 'input', 'Email')).type(account.email)
    await page.keyboard.press('Tab')
    await page.keyboard.type(account.password)
    await page.keyboard.press('Enter')
    await heading('Threats found')
    expect(page.url()).toBe(href)
    await page.reload()
    await heading('Threats found')
  })

  test('the dashboard paints its chart, and a new threat arrives over the socket', async () => {
    const gateway = { name: 'Head office', addresses: ['127.0.0.1'] }
    await account.call(createGateway, { body: { gateway } })
    await open(`<sonde-login></sonde-login><sonde-dashboard period="last-7-days"></sonde-dashboard>
      <script>
        window.heard = []
        WebSocket = class extends WebSocket {
          constructor(...given) {
            super(...given)
            this.addEventListener('message', ({ data }) => heard.push(data))
          }
        }
      </script>`)
    await signIn(account)
    await chartPainted(page)
    await press(page, 'Show: Notifications')
    await page.waitForFunction('heard.length > 0')
    await page.evaluate('heard = []')

    await ask(product.dnsPort, 'malware.sonde.test')
    await find(page, 'article *', 'malware[.]sonde[.]test')
    expect(await page.evaluate('heard.join()')).toContain('notifications')
  })

  test('every element is drawn and styled under a strict CSP', async () => {
    const { url } = product
    const sources = `'self' ${url} ${url.replace('http', 'ws')}`
    const policy = `default-src ${sources}; require-trusted-types-for 'script'; trusted-types 'none'`
    const listener = `window.violations = []
      addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective))`
    site.serve('/violations.js', listener, { 'content-type': 'text/javascript' })
    await open(`<script src="/violations.js"></script>${EVERY_ELEMENT}`, {
      'content-security-policy': policy,
    })
    const email = await find(page, 'input', 'Email', 'sonde-login')
    expect(await email.evaluate((input) => getComputedStyle(input).borderRadius)).toBe('8px')
    await submit(page, { Email: account.email, Password: account.password }, 'sonde-login')
    await chartPainted(page, 'sonde-dashboard')
    for (const tag of DRAWN_TAGS) await page.waitForSelector(`${tag} >>> .sonde-root`)
    expect(await page.evaluate('violations')).toEqual([])

    // The policy is in force, and a breach of it would have been seen.
    await page.evaluate(() => document.body.setAttribute('style', 'color: red'))
    await expect.poll(() => page.evaluate('violations')).toEqual(['style-src-attr'])
    await expect.poll(() => faults).toEqual([expect.stringContaining('style-src-attr')])
    faults = []
  })
})

test(
  'the partner console shows two customers side by side, each with its own data',
  EXAMPLE,
  async () => {
    const example = await startExample(startPartnerConsole)
    onTestFinished(example.stop)
    await page.goto(example.url)
    await Promise.all([page.waitForNavigation(), signIn(example.technician)])

    const columns = []
    for (const name of ['Harbour Dental', 'Summit Freight']) {
      const column = `[aria-label="${name}"]`
      await chartPainted(page, column)
      const row = await find(page, 'li', 'Medium', `${column} sonde-incidents`)
      columns.push({
        top: await page.$eval(column, (section) => section.getBoundingClientRect().top),
        hasHigh: await row.evaluate(({ parentElement }) =>
          parentElement!.innerText.includes('High'),
        ),
      })
    }
    const { top } = columns[0]!
    expect(columns).toEqual([
      { top, hasHigh: true },
      { top, hasHigh: false },
    ])
  },
)

test(
  'the activation card takes a buyer from the listing to a linked account',
  EXAMPLE,
  async () => {
    const example = await startExample(startMarketplaceListing)
    onTestFinished(example.stop)
    await page.goto(example.url)
    await find(page, 'div', 'SOC 2 Type II')
    const subscribe = await find(page, 'a', 'Subscribe')
    await page.goto((await subscribe.evaluate((link) => link.getAttribute('href')))!)
    for (const button of ['Subscribe', 'Set up your account']) {
      await Promise.all([page.waitForNavigation(), press(page, button)])
    }

    await heading('Create your account')
    expect(await page.evaluate(() => location.href)).toBe(`${example.url}/`)
    await submit(page, {
      Name: 'Test Admin',
      'Company name': 'Example Company',
      Email: 'buyer@example.test',
      Password: PASSWORD,
    })
    await heading('Your subscription is associated')
    await find(page, 'dd', BUYER_ACCOUNT)
  },
)
