import { expect, onTestFinished, test } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { newAccount } from '../support/new-account.ts'
import { startProduct } from '../support/product.ts'

test('a log with ambiguous dates is sent again in the chosen order and zone', async () => {
  const site = await startHostSite()
  const product = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
  const browser = await launchBrowser()
  onTestFinished(async () => {
    await Promise.all([browser.close(), product.stop(), site.stop()])
  })
  const { email, password } = await newAccount(product.url)
  const page = await browser.newPage()
  const script = `<script type="module" src="${product.url}/embed/sonde.js"></script>`
  const body = '<sonde-login></sonde-login><sonde-uploads></sonde-uploads>'
  await page.goto(site.serve('/', `<!doctype html><html lang="en">${script}<body>${body}`))
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password', { exact: true }).fill(password)
  await page.keyboard.press('Enter')

  await page.getByLabel('Time zone').selectOption('America/Bogota')
  await page.locator('input[type=file]').setInputFiles({
    name: 'queries.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('time,client,query\n05/03/2025 10:00,10.0.0.1,a.example\n'),
  })
  const dayFirst = page.getByRole('button', { name: 'Day first (31/12)' })
  await dayFirst.waitFor()
  const sent = page.waitForResponse((response) => response.request().method() === 'PUT')
  await dayFirst.click()
  expect(await (await sent).json()).toMatchObject({
    result: { events: 1, first_event_at: '2025-03-05T15:00:00.000Z' },
  })
})
