import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import type { Example } from '../../demo/launcher/example.ts'
import { startMarketplaceListing } from '../../demo/marketplace-listing/start.ts'
import { BUYER_ACCOUNT } from '../support/aws-metering.ts'
import { launchBrowser } from '../support/browser.ts'
import { startExample } from '../support/examples.ts'
import { PASSWORD } from '../support/portal.ts'

let example: Example, browser: Browser

beforeAll(async () => {
  example = await startExample(startMarketplaceListing)
  browser = await launchBrowser(['--test-third-party-cookie-phaseout'])
})
afterAll(() => Promise.all([browser?.close(), example?.stop()]))

test('a buyer goes from the listing through the stand-in to a linked account', async () => {
  const context = await browser.newContext()
  const faults: string[] = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on('console', (line) => line.type() === 'error' && faults.push(line.text()))
  const listing = await context.newPage()
  await listing.goto(example.url)
  await listing.getByText('SOC 2 Type II').waitFor()
  const report = await listing.getByRole('link', { name: 'Learn more' }).getAttribute('href')
  expect(await (await fetch(report!)).text()).toContain('SONDE_SOC2_URL')

  const opened = context.waitForEvent('page')
  await listing.getByRole('link', { name: 'Subscribe' }).click()
  const page = await opened
  await page.getByText('A stand-in for AWS Marketplace.').waitFor()
  await page.getByRole('button', { name: 'Subscribe' }).click()
  await page.getByRole('button', { name: 'Set up your account' }).click()

  await page.getByRole('heading', { name: 'Create your account' }).waitFor()
  expect(page.url()).toBe(`${example.url}/`)
  await page.getByLabel('Name', { exact: true }).fill('Test Admin')
  await page.getByLabel('Company name').fill('Example Company')
  await page.getByLabel('Email').fill('buyer@example.test')
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD)
  await page.getByRole('button', { name: 'Create account' }).click()
  await page.getByRole('heading', { name: 'Your subscription is associated' }).waitFor()
  await page.getByText(BUYER_ACCOUNT).waitFor()
  expect(faults).toEqual([])
})

test('with SONDE_URL the page loads that server’s script, and stopping leaves it running', async () => {
  const { sondeUrl } = example
  const second = await startMarketplaceListing({ DEMO_PORT: '0', SONDE_URL: sondeUrl })
  onTestFinished(second.stop)
  expect(await (await fetch(second.url)).text()).toContain(`src="${sondeUrl}/embed/sonde.js"`)
  await second.stop()
  expect((await fetch(`${sondeUrl}/healthz`)).status).toBe(200)
})

test('stopping ends the example’s own Sonde, and SONDE_URL then finds none', async () => {
  await example.stop()
  const start = startMarketplaceListing({ DEMO_PORT: '0', SONDE_URL: example.sondeUrl })
  await expect(start).rejects.toThrow('No Sonde answers')
})
