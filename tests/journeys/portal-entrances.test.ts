import { afterAll, beforeAll, expect, it } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { startProduct } from '../support/product.ts'

let browser, product

beforeAll(async () => {
  product = await startProduct()
  browser = await launchBrowser()
})

afterAll(() => Promise.all([browser?.close(), product?.stop()]))

it.each([
  '/account/msp-redirection',
  '/account/reset-password',
  '/account/login/2fa',
  '/account/login/backup-code',
])('%s without its state redirects to /, and so to the login', async (path) => {
  const page = await browser.newPage()
  await page.goto(product.url + path)
  await page.getByLabel('Keep me signed in').waitFor()
  expect(page.url()).toBe(`${product.url}/account/login`)
  await page.close()
})

it('unregisters a stale service worker at start', async () => {
  const context = await browser.newContext()
  await context.route('**/old-worker.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: '' }),
  )
  await context.route('**/old-page', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<title>Old</title>' }),
  )
  const page = await context.newPage()
  const workers = () =>
    page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length)
  await page.goto(`${product.url}/old-page`)
  await page.evaluate(async () => void (await navigator.serviceWorker.register('/old-worker.js')))
  expect(await workers()).toBe(1)

  await page.goto(product.url)
  await expect.poll(workers).toBe(0)
})
