import { afterAll, beforeAll, expect, it } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { signIn, signUp } from '../support/portal.ts'
import { startProduct } from '../support/product.ts'

const EMAIL = 'admin@company.example'
let browser, product, page

const press = (name) => page.getByRole('button', { name, exact: true }).click()
const arrives = (path) => expect.poll(() => page.url()).toBe(product.url + path)

beforeAll(async () => {
  product = await startProduct()
  browser = await launchBrowser()
  page = await browser.newPage()
})

afterAll(async () => {
  await browser?.close()
  await product?.stop()
})

it('leads from the questionnaire through the choosers, and out', async () => {
  await signUp(page, product.url, EMAIL)
  await press('Go to Login')
  await signIn(page, EMAIL)
  await page.getByRole('radio', { name: 'Able to', exact: true }).check()
  await page.getByRole('radio', { name: 'DNS' }).check()
  expect(await page.getByRole('button', { name: 'Next' }).isDisabled()).toBe(true)

  await press('Skip')
  await arrives('/start/advance-mode')
  await press('Virtual Appliance')
  await arrives('/start/advance-mode/appliances')
  await page.reload()
  await page.getByText('Paid', { exact: true }).waitFor()
  expect(await page.getByRole('button', { name: 'Netflows' }).count()).toBe(0)
  expect((await page.getByRole('img', { name: 'Logo' }).boundingBox()).height).toBe(55)
  await press('DNS Packets')
  await arrives('/start/appliance-dns')
  await page.goBack()
  await press('Change')
  await arrives('/start/advance-mode')
  await page.goForward()
  await arrives('/start/advance-mode/appliances')
  await press('Change')

  await press('Do it later')
  await press('Continue without visibility')
  await arrives('/dashboard')
  await page.goto(`${product.url}/start`)
  await arrives('/dashboard')
})
