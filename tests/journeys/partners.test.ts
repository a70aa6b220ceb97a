import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, test } from 'vitest'
import { listPartnerCompanies } from '../../src/contract/api/partner.ts'
import { loadSample } from '../../src/contract/api/sample.ts'
import { createAccount, createCaller } from '../support/api.ts'
import { partnerSite } from '../support/partner-page.ts'
import { createPartner } from '../support/partner.ts'
import { signIn } from '../support/portal.ts'

const partner = partnerSite()

const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click()
const banner = (within: Pick<Page, 'getByRole'>) =>
  within.getByRole('region', { name: 'Company shown' })

async function confirm(page: Page, opener: string, answer = opener) {
  await press(page, opener)
  await press(page.getByRole('dialog'), answer)
}

/** A browser of its own, signed in to the portal and at `path`. */
async function visit(path: string, { email, password }: { email: string; password: string }) {
  const { page } = await partner.open('')
  await page.goto(partner.product.url + path)
  await signIn(page, email, password)
  await page.waitForURL((url) => !url.pathname.startsWith('/account'))
  return page
}

/** Two customers, of which only the first has data. */
async function twoCustomers() {
  const provider = await createPartner(partner.product)
  const [north, south] = [await provider.addCompany('North'), await provider.addCompany('South')]
  await provider.manager.call(loadSample, { params: { companyId: north.id } })
  return { ...provider, north, south }
}

let provider: Awaited<ReturnType<typeof twoCustomers>>
beforeAll(async () => void (provider = await twoCustomers()))

describe('a customer manager', () => {
  test('sees the timeline’s tooltip come and go with the pointer', async () => {
    const page = await visit('/customers', provider.manager)
    await press(page, 'View North')
    await page.waitForURL('**/dashboard')
    await page.getByRole('slider', { name: 'Time' }).hover()
    await page.locator('[part=tooltip]').waitFor()
    await page.mouse.move(0, 0)
    await page.locator('[part=tooltip]').waitFor({ state: 'hidden' })
  })

  test('on a phone, in Spanish, has a banner of two lines and state tabs on one', async () => {
    const page = await visit('/customers', provider.manager)
    await press(page, 'View North')
    await page.waitForURL('**/dashboard')
    await page.setViewportSize({ width: 375, height: 800 })
    await page.goto(`${partner.product.url}/incidents?lng=es`)
    const states = page.getByRole('radiogroup', { name: 'Estado' })
    await states.getByRole('radio', { name: /^Abiert.* \d/ }).waitFor()
    const buttons = page.locator('sonde-company-banner').getByRole('button')
    await buttons.nth(1).waitFor()
    for (const row of [states.getByRole('radio'), buttons]) {
      const tops = await row.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().top))
      expect(new Set(tops).size).toBe(1)
    }
  })

  test('adds a customer, switches between customers and comes back', async () => {
    const { manager } = provider
    const page = await visit('/customers', manager)
    await banner(page).getByText('Viewing your own company: Test Provider').waitFor()
    await press(page, 'Add customer')
    await page.getByLabel('Company name').fill('East')
    await press(page, 'Add')
    await press(page, 'View East')
    await page.waitForURL('**/dashboard')
    await banner(page).getByText('Viewing customer: East').waitFor()

    await press(page, 'Switch customer')
    await page.getByRole('searchbox', { name: 'Search customers' }).fill('nor')
    await page.getByText('1 customer', { exact: true }).waitFor()
    await press(page, 'North')
    await page.locator('sonde-dashboard canvas').first().waitFor()
    await page.reload()
    await banner(page).getByText('Viewing customer: North').waitFor()
    await press(page, 'Back to my company')
    await banner(page).getByText('Viewing your own company').waitFor()
    await expect.poll(() => page.locator('sonde-dashboard canvas').count()).toBe(0)
  })

  test('goes by keyboard from the overview to a mail’s incident, and keeps a section in the URL', async () => {
    const page = await visit('/overview', provider.manager)
    const menu = page.getByRole('navigation', { name: 'Main navigation' })
    const badge = menu.getByRole('img', { name: '2 mails with threats' })
    const isInMain = () => page.getByRole('main').evaluate((main) => main.matches(':focus'))
    await page.getByRole('radio', { name: 'With incidents' }).press('Space')
    await page.getByText('1 customer', { exact: true }).waitFor()
    await page.getByRole('button', { name: 'North' }).press('Enter')
    await badge.waitFor()

    await page.getByRole('button', { name: 'Show: Notifications' }).press('Enter')
    await page.getByRole('button', { name: 'Mark all as read', disabled: false }).press('Enter')
    await page.getByRole('heading', { name: 'Notifications' }).locator(':focus').waitFor()

    await menu.getByRole('link', { name: 'Intelligence' }).press('Enter')
    expect([await page.title(), await isInMain()]).toEqual(['Intelligence · Sonde', true])
    await page.getByRole('radio', { name: 'Feeds' }).press('ArrowRight')
    await page.waitForURL('**/intelligence?view=indicators')
    await page.reload()
    await page.getByRole('radio', { name: 'Own indicators', checked: true }).waitFor()
    await page.getByRole('link', { name: 'Skip to content' }).press('Enter')
    expect(await isInMain()).toBe(true)

    await menu.getByRole('link', { name: 'Spambox' }).press('Enter')
    await page.getByRole('button', { name: '1 match' }).first().press('Enter')
    await page.getByRole('button', { name: 'View incident' }).press('Enter')
    await page.waitForURL('**/incidents/*')
    await press(page, 'Back to my company')
    await page.waitForURL('**/incidents')
    await badge.waitFor({ state: 'detached' })
  })

  test('sees a new partner API key once', async () => {
    const { url } = partner.product
    const page = await visit('/customers', (await createPartner(partner.product)).manager)
    await confirm(page, 'Rotate key')
    const key = await page.getByText(/^sonde_partner_/).innerText()
    expect((await createCaller(url, key).request(listPartnerCompanies)).status).toBe(200)
    await page.reload()
    await page.getByText(`Key ending in ${key.slice(-4)}`).waitFor()
    expect(await page.getByText(key).count()).toBe(0)
  })

  test('gets a company when its admin accepts, and loses it when they end that', async () => {
    const admin = await createAccount(partner.product.url, { company_name: 'West' })
    const page = await visit('/customers', provider.manager)
    await press(page, 'Request access')
    await page.getByLabel('Email of one of its admins').fill(admin.email)
    await press(page, 'Send request')
    await page.getByRole('list', { name: 'Requests for access' }).getByText(admin.email).waitFor()

    const { page: theirs } = await partner.open(`<sonde-company-banner></sonde-company-banner>
      <sonde-login></sonde-login><sonde-supervision></sonde-supervision>`)
    await signIn(theirs, admin.email, admin.password)
    await confirm(theirs, 'Accept the request of Test Provider', 'Accept')
    expect(await banner(theirs).count()).toBe(0)
    await press(page, 'View West')
    await banner(page).getByText('Viewing customer: West').waitFor()

    await confirm(theirs, 'End supervision by Test Provider', 'End supervision')
    await banner(page).getByText('Viewing your own company').waitFor()
  })
})

describe('/account/msp-redirection', () => {
  test('gives two tabs two customers at once, each over the ordinary session', async () => {
    const { manager, mint, north, south } = provider
    const first = await visit('/customers', manager)
    const second = await first.context().newPage()
    await first.goto((await mint(north)).url)
    await second.goto((await mint(south, { read_only: true })).url)

    for (const [tab, name] of [
      [first, 'North'],
      [second, 'South'],
    ] as const) {
      await banner(tab).getByText(`Viewing customer: ${name}`).waitFor()
      expect(tab.url()).not.toContain('msp_auth_token')
      await tab.reload()
      await banner(tab).getByText(`Viewing customer: ${name}`).waitFor()
    }
    await first.locator('sonde-dashboard canvas').first().waitFor()
    expect(await banner(first).innerText()).not.toContain('Read-only')
    expect(await banner(second).innerText()).toContain('Read-only')
    await second.getByText('Results appear here once this company sends data.').waitFor()
    await second.getByText('This session can look but not make changes').waitFor()
    const writes = second.getByRole('button', { name: /Connect a collector|sample data/ })
    expect(await writes.or(second.locator('input[type=file]')).count()).toBe(0)

    await press(first, 'Leave this customer')
    await banner(first).getByText('Viewing your own company').waitFor()
    expect(await banner(second).innerText()).toContain('as Test Technician of Test Provider')
  })

  test('signs nobody in with a link that was used', async () => {
    const { mint, south } = provider
    const { url } = await mint(south)
    const [{ page }, { page: late }] = [await partner.open(''), await partner.open('')]
    await page.goto(url)
    await banner(page).waitFor()
    await late.goto(url)
    await late.getByRole('button', { name: 'Sign in', exact: true }).waitFor()
  })
})

test('a partner’s page shows two customers side by side through getToken', async () => {
  const { mint, north, south } = provider
  const columns = [north, south].map(
    ({ uuid, name }) => `<sonde-session id="${name}" company="${uuid}">
      <sonde-company-banner></sonde-company-banner><sonde-dashboard></sonde-dashboard>
    </sonde-session>`,
  )
  const script = `<script>for (const session of document.querySelectorAll('sonde-session'))
    session.getToken = ({ company }) => backEnd(company)</script>`
  const { page, exceptions } = await partner.open(columns.join('') + script, {
    before: (page) =>
      page.exposeFunction('backEnd', async (uuid: string) => (await mint({ uuid })).msp_auth_token),
  })

  for (const name of ['North', 'South']) {
    await banner(page.locator(`#${name}`))
      .getByText(`Viewing customer: ${name}`)
      .waitFor()
  }
  await page.locator('#North canvas').first().waitFor()
  await page
    .locator('#South')
    .getByRole('button', { name: /sample/i })
    .waitFor()
  expect(await page.locator('#South canvas').count()).toBe(0)
  expect(await page.getByRole('button', { name: 'Leave this customer' }).count()).toBe(0)
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0)
  expect(exceptions).toEqual([])
})
