import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startPartnerConsole } from '../../demo/partner-console/start.ts'
import { sendDnsQueries } from '../../src/contract/api/collector-api.ts'
import { createCollector } from '../../src/contract/api/collector-list.ts'
import { getCollectorKey } from '../../src/contract/api/company-settings.ts'
import { confirmAddress } from '../../src/contract/api/confirmation.ts'
import { listCustomers } from '../../src/contract/api/customers.ts'
import { changeIncidents, listIncidentChanges } from '../../src/contract/api/incident-queue.ts'
import { signUp } from '../../src/contract/api/sign-up.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { createCaller, registration } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { signIn } from '../support/portal.ts'
import { startProduct, type Product } from '../support/product.ts'
import { startSmtp, type Smtp } from '../support/smtp.ts'

// The tests are one story, in order.
const [operator, manager] = [registration(), registration({ company_name: 'Lantern IT' })]
const faults: string[] = []
let smtp: Smtp, product: Product, browser: Browser, portal: Page, desk: Page
let example: Awaited<ReturnType<typeof startPartnerConsole>>
let program: ReturnType<typeof createCaller>

const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click()

async function confirm(page: Page, opener: string, answer = opener) {
  await press(page, opener)
  await press(page.getByRole('dialog'), answer)
  await page.getByRole('dialog').waitFor({ state: 'hidden' })
}

async function open(url: string, { email, password }: typeof manager) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
  page.on('pageerror', ({ message }) => faults.push(message))
  await page.goto(url)
  await signIn(page, email, password)
  return page
}

async function openProviderPage(account: typeof manager) {
  const page = await open(product.url, account)
  await confirm(page, 'Do it later', 'Continue without visibility')
  await page.getByRole('link', { name: 'Settings' }).click()
  await page.getByRole('link', { name: 'Provider' }).click()
  return page
}

async function allow(origin: string) {
  await portal.goto(`${product.url}/settings/provider`)
  await portal.getByLabel('Allowed origins').fill(origin)
  await press(portal, 'Save')
  await portal.getByText('Saved').waitFor()
}

async function addCustomer(page: Page, name: string) {
  await press(page, 'Add customer')
  await page.getByLabel('Company name').fill(name)
  await press(page.getByRole('dialog'), 'Add')
  await page.getByRole('button', { name: `View ${name}` }).waitFor()
}

const turnTo = (name: string) => desk.getByRole('link', { name, exact: true }).click()
const queueRows = () => desk.getByRole('list', { name: 'Incident queue' }).getByRole('listitem')

beforeAll(async () => {
  smtp = await startSmtp()
  product = await startProduct({ ...smtp.settings, SONDE_OUTBOUND_ALLOW: '127.0.0.1' })
  browser = await launchBrowser(['--test-third-party-cookie-phaseout'])
  const { call } = createCaller(product.url)
  for (const body of [operator, manager]) {
    await call(signUp, { body })
    const confirmation_token = (await smtp.next(body.email)).link.searchParams.get(
      'confirmation_token',
    )!
    await call(confirmAddress, { body: { confirmation_token } })
  }
})
afterAll(() => Promise.all([browser?.close(), example?.stop(), product?.stop(), smtp?.stop()]))

test('from sign-up to a customer’s dashboard in the provider’s own page, with no shell', async () => {
  portal = await openProviderPage(manager)
  await press(portal, 'Ask the operator')
  await portal.getByText('Waiting for the operator').waitFor()
  const approver = await openProviderPage(operator)
  await confirm(approver, 'Approve Lantern IT', 'Approve')
  await approver.close()

  const snippet = await portal.getByRole('group', { name: 'Your page' }).locator('code').innerText()
  await expectAccessible(portal, 'sonde-provider')
  await press(portal, 'Add customer')
  await portal.waitForURL('**/customers')
  await addCustomer(portal, 'Bakery')
  const site = await startHostSite()
  onTestFinished(site.stop)
  await allow(site.origin)

  const own = await open(site.serve('/', `<!doctype html>${snippet}`), manager)
  await press(own, 'Switch customer')
  await press(own.getByRole('dialog'), 'Bakery')
  await own.getByText('Viewing customer: Bakery').waitFor()
  await own.locator('sonde-dashboard').getByRole('heading').first().waitFor()
  await own.close()
})

test('the example’s desk onboards three customers, and sets one policy for all', async () => {
  await confirm(portal, 'Create key')
  const SONDE_PARTNER_KEY = await portal
    .getByRole('group', { name: 'Your new key' })
    .locator('code')
    .innerText()
  example = await startPartnerConsole({ DEMO_PORT: '0', SONDE_URL: product.url, SONDE_PARTNER_KEY })
  await allow(example.url)

  desk = await open(`${example.url}/desk`, manager)
  await turnTo('Customers')
  for (const name of ['Dentist', 'Garage', 'School']) await addCustomer(desk, name)
  await turnTo('Policy')
  await desk.getByRole('radio', { name: 'Indicators' }).check()
  await desk.getByRole('textbox', { name: 'Indicator', exact: true }).fill('bad.example')
  await press(desk, 'Preview at customers')
  await press(desk, 'Add for all customers')
  await desk.getByRole('button', { name: 'Remove bad[.]example' }).waitFor()
})

test('a contact at a customer alerts the provider, and joins the open queue', async () => {
  const alerts: unknown[] = []
  const chat = createServer(async (request, response) => {
    alerts.push(await json(request))
    response.end('ok')
  })
  await once(chat.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void chat.close())
  await desk.getByRole('radio', { name: 'Alerts' }).check()
  await press(desk, 'Add a channel')
  const dialog = desk.getByRole('dialog')
  await dialog.getByLabel('Name').fill('On call')
  await dialog.getByLabel('Format').selectOption('slack')
  await dialog.getByLabel('URL').fill(`http://127.0.0.1:${chat.address().port}/hook`)
  await dialog.getByLabel('Customers’ alerts').selectOption('all')
  await press(dialog, 'Save')
  await dialog.waitFor({ state: 'hidden' })

  await portal.goto(`${product.url}/settings/api-keys`)
  await press(portal, 'Create key')
  await portal.getByLabel('Name').fill('Tickets')
  for (const box of await portal.getByRole('checkbox').all()) await box.check()
  await expectAccessible(portal, 'sonde-api-keys')
  await press(portal.getByRole('dialog'), 'Create key')
  const apiKey = await portal
    .getByRole('group', { name: 'Your new key' })
    .locator('code')
    .innerText()
  program = createCaller(product.url, apiKey)

  await turnTo('Queue')
  await desk.getByText('No incidents to show').waitFor()
  const [, customers] = await program.call(listCustomers, { query: {} })
  for (const { uuid: companyId } of customers.slice(1)) {
    const params = { companyId }
    const { id } = await program.call(createCollector, {
      params,
      body: { collector: { name: 'Office', source: 'dns-queries' } },
    })
    const { custom_collector_api_key: key } = await program.call(getCollectorKey, { params })
    const records = [
      { timestamp: new Date().toISOString(), client_ip: '10.0.0.7', name: 'www.bad.example' },
    ]
    await createCaller(product.url, key!).call(sendDnsQueries, {
      params: { collectorUuid: id },
      file: JSON.stringify(records),
    })
  }
  await expect.poll(() => queueRows().count(), { timeout: 20_000 }).toBe(3)
  await queueRows().first().getByRole('button', { name: 'At 3 customers' }).waitFor()
  await expectAccessible(desk, 'sonde-incident-queue')
  await expect.poll(() => alerts, { timeout: 20_000 }).toHaveLength(3)
  expect(alerts).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining('Dentist') }),
  )
})

test('one incident is assigned and closed through the API, and another by keyboard', async () => {
  const { changes } = await program.call(listIncidentChanges, { query: {} })
  const ids = [changes.find(({ company }) => company.name === 'Dentist')!.incident_id]
  await program.call(changeIncidents, { body: { ids, assignee: 'Service desk' } })
  await queueRows().filter({ hasText: 'Dentist' }).getByText('Assigned to Service desk').waitFor()
  await program.call(changeIncidents, { body: { ids, state: 'closed' } })
  await expect.poll(() => queueRows().count(), { timeout: 20_000 }).toBe(2)

  const button = (name: string) =>
    desk.getByRole('button', { name: `Investigate bad[.]example at ${name}` })
  await button('School').focus()
  await desk.keyboard.press('j')
  await desk.keyboard.press('i')
  await queueRows()
    .filter({ hasText: 'Garage' })
    .getByText(`Assigned to ${manager.email}`)
    .waitFor()
  await desk.keyboard.press('o')
  await desk.getByRole('dialog', { name: 'Garage' }).getByText('Assignee changed').waitFor()
  await desk.keyboard.press('Escape')
  await desk.getByRole('dialog').waitFor({ state: 'hidden' })
  await desk.keyboard.press('c')
  await press(desk.getByRole('dialog'), 'Close 1 incident')
  await expect.poll(() => queueRows().count()).toBe(1)
  await expect.poll(() => button('School').evaluate((found) => found.matches(':focus'))).toBe(true)
})

test('in the portal, the queue keeps its filter and its open incident through reload and Back', async () => {
  await portal.goto(`${product.url}/queue`)
  await portal.getByRole('radio', { name: 'Closed' }).check()
  await press(portal, 'Investigate bad[.]example at Dentist')
  await portal.getByRole('dialog', { name: 'Dentist' }).waitFor()
  await portal.reload()
  await portal
    .getByRole('dialog', { name: 'Dentist' })
    .getByText('Tickets (API key')
    .first()
    .waitFor()
  await portal.goBack()
  await portal.getByRole('dialog').waitFor({ state: 'hidden' })
  await portal.getByText('2 incidents').waitFor()
  await portal.getByText('Viewing your own company').waitFor()
})

test('at a customer, the wizard stays in the console and suggests no address', async () => {
  const moves: string[] = []
  await desk.exposeFunction('noteMove', (to: string) => moves.push(to))
  await turnTo('Customers')
  await press(desk, 'View Garage')
  await desk.evaluate(() => {
    document.addEventListener('sonde-navigate', ({ detail }) => noteMove(detail.to))
    document
      .querySelector('sonde-session')!
      .append(document.createElement('sonde-collector-wizard'))
  })
  const wizard = desk.locator('sonde-collector-wizard')
  await expect.poll(() => wizard.getAttribute('view')).toBe('/advance-tutorial')
  await wizard.evaluate((found) => found.setAttribute('view', '/advance-tutorial/gateways'))
  await wizard.getByText('The customer’s public addresses').waitFor()
  expect(await wizard.getByLabel('Addresses').inputValue()).toBe('')
  expect(moves).toEqual(['/advance-tutorial'])
  await wizard.evaluate((found) => found.remove())
})

test('a report is sent', async () => {
  await turnTo('Reports')
  await desk.getByLabel('How often').selectOption({ label: 'Weekly' })
  await desk.getByLabel('Other recipients').fill('owner@garage.example')
  await press(desk, 'Save')
  await desk.getByText('Saved').waitFor()
  await press(desk, 'Send now')
  expect((await smtp.next('owner@garage.example')).subject).toContain('Garage')
})

test('a customer is offboarded', async () => {
  await turnTo('Customers')
  await press(desk, 'Offboard School')
  await press(desk, 'Delete company')
  await desk.getByLabel('Type the company’s name to confirm').fill('School')
  await press(desk, 'Schedule deletion')
  await desk.getByText('School will be deleted on').first().waitFor()
})

test('no page threw', () => expect(faults).toEqual([]))
