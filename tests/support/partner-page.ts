import type { Browser, BrowserContext, BrowserContextOptions, Locator, Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll } from 'vitest'
import { elementFolders } from '../../scripts/build/element-folders.ts'
import { launchBrowser } from './browser.ts'
import { startHostSite, type HostSite } from './host-site.ts'
import type { Account } from './new-account.ts'
import { startProduct, type Product } from './product.ts'

export const DRAWN_TAGS = elementFolders()
  .filter((name) => name !== 'session')
  .map((name) => `sonde-${name}`)

export const EVERY_ELEMENT = DRAWN_TAGS.map((tag) => `<${tag}></${tag}>`).join('')

export interface Visit {
  options?: BrowserContextOptions
  context?: BrowserContext
  headers?: Record<string, string>
  site?: HostSite
  before?: (page: Page) => Promise<unknown>
}

/** For one test file: a server, a partner's site that it allows, and no third-party cookies. */
export function partnerSite() {
  let browser: Browser
  const partner = {
    site: undefined as unknown as HostSite,
    product: undefined as unknown as Product,

    /** Opens a page that has the script tag, and notes what goes wrong on it. */
    async open(body: string, { context, options, headers, site, before }: Visit = {}) {
      const page = await (context ?? (await browser.newContext(options))).newPage()
      const exceptions: string[] = []
      const logged: string[] = []
      page.on('pageerror', (error) => exceptions.push(error.message))
      page.on('console', (message) => message.type() === 'error' && logged.push(message.text()))
      await before?.(page)
      const html = `<!doctype html><html lang="en"><title>Partner</title>
        <script type="module" src="${partner.product.url}/embed/sonde.js"></script>${body}`
      await page.goto((site ?? partner.site).serve(`/${crypto.randomUUID()}`, html, headers))
      return { page, exceptions, logged }
    },
  }

  beforeAll(async () => {
    partner.site = await startHostSite()
    partner.product = await startProduct({ SONDE_ALLOWED_ORIGINS: partner.site.origin })
    browser = await launchBrowser(['--test-third-party-cookie-phaseout'])
  })
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())))
  afterAll(() => Promise.all([browser?.close(), partner.product?.stop(), partner.site?.stop()]))
  return partner
}

export async function submitLogin(
  within: Page | Locator,
  { email, password }: Pick<Account, 'email' | 'password'>,
) {
  const login = within.locator('sonde-login')
  await login.getByLabel('Email').fill(email)
  await login.getByLabel('Password', { exact: true }).fill(password)
  await login.getByLabel('Password', { exact: true }).press('Enter')
}

export function statusOf(session: Locator) {
  return session.evaluate(async (element) => (await element.getSession()).$status.get())
}

/** Resolves once every element on the page is drawn and a timeline has its chart. */
export async function everyElementDrawn(page: Page) {
  for (const tag of DRAWN_TAGS) {
    await page.locator(`${tag} .sonde-root`).first().waitFor({ state: 'attached' })
  }
  await page.locator('sonde-threat-timeline canvas').first().waitFor()
}
