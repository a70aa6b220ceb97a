import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { addAllowed } from '../../src/contract/api/intel.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { createAccount } from '../support/api.ts'
import { partnerSite } from '../support/partner-page.ts'
import { signIn } from '../support/portal.ts'

const partner = partnerSite()

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click()

async function newAdmin() {
  const admin = await createAccount(partner.product.url)
  const body = { user: { show_tutorial: false } }
  await admin.call(updateUser, { params: { id: admin.user.id }, body })
  return admin
}

async function visit(path: string, { email, password }, width = 1440) {
  const { page } = await partner.open('', { options: { viewport: { width, height: 900 } } })
  await page.goto(partner.product.url + path)
  await signIn(page, email, password)
  await page.waitForURL((url) => !url.pathname.startsWith('/account'))
  return page
}

test('an indicator that the allow-list covers is not called added, and a search outlasts reload and Back', async () => {
  const admin = await newAdmin()
  for (const value of ['safe.example', '198.51.100.0/24']) {
    await admin.call(addAllowed, { body: { entry: { value } } })
  }
  const page = await visit('/intelligence?view=indicators', admin)
  for (const [value, outcome] of [
    ['www.safe.example', 'matches nothing while the allow-list covers it'],
    ['198.51.100.0/23', 'Indicator added'],
    ['198.51.100.128/25', 'matches nothing while the allow-list covers it'],
    ['d41d8cd98f00b204e9800998ecf8427e', 'is a file hash'],
    ['bad.example/login', 'A URL matches only where'],
  ]) {
    await page.getByRole('textbox', { name: 'Indicator', exact: true }).fill(value)
    await press(page, 'Add')
    await page.getByText(outcome).waitFor()
    if (outcome.includes('nothing')) expect(await page.getByText('Indicator added').count()).toBe(0)
  }
  const overridden = page.getByText('Overridden by the allow-list')
  await expect.poll(() => overridden.count()).toBe(2)

  const search = page.getByRole('searchbox', { name: 'Search indicators' })
  await search.fill('safe')
  await page.reload()
  await page.getByRole('link', { name: 'Collectors' }).click()
  await page.goBack()
  await expect.poll(() => overridden.count()).toBe(1)
  expect(await search.inputValue()).toBe('safe')
})

test('a chosen language outlasts the address’s, and follows the person to another browser', async () => {
  const admin = await newAdmin()
  const page = await visit('/collectors?lng=en', admin)
  await press(page, 'Account menu')
  const saved = page.waitForResponse((reply) => reply.request().method() === 'PUT')
  await page.getByLabel('Language').selectOption('es')
  await saved
  await page.reload()
  await page.getByRole('link', { name: 'Incidentes' }).waitFor()
  await (await visit('/collectors', admin)).getByRole('link', { name: 'Incidentes' }).waitFor()
})

test('on a phone the menu opens by job, and a page says that it is loading until its code comes', async () => {
  const page = await visit('/collectors', await newAdmin(), 375)
  let release
  const held = new Promise((resolve) => (release = resolve))
  await page.route('**/chunks/labels-*', (route) => held.then(() => route.continue()))
  await press(page, 'Menu')
  await page.getByRole('group', { name: 'Configure' }).getByRole('link', { name: 'Labels' }).click()
  await page.locator('main > .loading').waitFor()
  expect(await page.getByRole('navigation').count()).toBe(0)
  release()
  await page.getByRole('heading', { name: 'Labels', exact: true }).waitFor()
  await page.locator('main > .loading').waitFor({ state: 'detached' })
})

test.each([375, 900, 1440, 1920])('the login’s cards are centred at %i px', async (width) => {
  const { page } = await partner.open('', { options: { viewport: { width, height: 900 } } })
  await page.goto(`${partner.product.url}/account/login`)
  await page.locator('sonde-login .sonde-root').waitFor()
  const cards = await page.locator('[part=promo]:visible, [part=card]:visible').all()
  const [first, last] = [(await cards[0]!.boundingBox())!, (await cards.at(-1)!.boundingBox())!]
  expect(first.x).toBeCloseTo(width - last.x - last.width, 0)
})
