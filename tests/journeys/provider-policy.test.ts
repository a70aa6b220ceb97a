import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { createUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { partnerSite } from '../support/partner-page.ts'
import { createPartner } from '../support/partner.ts'
import { signIn } from '../support/portal.ts'

const partner = partnerSite()

const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click()

async function check(page: Page) {
  await expectAccessible(page, 'sonde-intelligence')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)
}

test('a manager previews and adds an indicator, and sees a customer’s exception to it', async () => {
  const { url } = partner.product
  const provider = await createPartner(partner.product)
  const north = await provider.addCompany('North')
  await provider.addCompany('South')
  const technician = await provider.enter(north)
  const time = new Date(Date.now() - 60_000).toISOString()
  const file = Buffer.from(`timestamp,client_ip,query\n${time},10.0.0.7,www.bad.example\n`)
  const upload = { name: 'dns.csv', size: file.length, kind: 'log' as const }
  const { id } = await technician.call(createUpload, { body: { upload } })
  await technician.call(sendUpload, { params: { uuid: id }, file })

  const { page } = await partner.open('')
  await page.setViewportSize({ width: 375, height: 800 })
  await page.goto(`${url}/intelligence?view=indicators`)
  await signIn(page, provider.manager.email, provider.manager.password)
  await page.getByRole('textbox', { name: 'Indicator', exact: true }).fill('bad.example')
  await press(page, 'Preview at customers')
  await page.getByText('Customers searched: 2 of 2. With matching traffic: 1.').waitFor()
  await page.getByRole('table', { name: 'North' }).getByText('bad[.]example').waitFor()
  await check(page)
  await press(page, 'Add for all customers')
  await page.getByRole('button', { name: 'Remove bad[.]example' }).waitFor()

  await page.goto(`${url}/customers`)
  await press(page, 'View North')
  await page.waitForURL('**/dashboard')
  await page.goto(`${url}/intelligence?view=indicators`)
  await press(page, 'Make exception: Entered indicators')
  await page.getByLabel('Reason').fill('A research lab')
  await press(page.getByRole('dialog'), 'Make exception')
  await page.getByRole('button', { name: 'Remove exception: Entered indicators' }).waitFor()
  await page.getByRole('dialog').waitFor({ state: 'hidden' })
  await check(page)

  const { page: home } = await partner.open('')
  await home.setViewportSize({ width: 375, height: 800 })
  await home.emulateMedia({ colorScheme: 'dark' })
  await home.goto(`${url}/intelligence`)
  await signIn(home, provider.manager.email, provider.manager.password)
  await home.waitForURL('**/intelligence*')
  await home.goto(`${url}/intelligence?view=policy&lng=es`)
  await home.getByRole('table', { name: 'Excepciones' }).getByText('A research lab').waitFor()
  await home.getByRole('switch', { name: /Autopilot/ }).click()
  await press(home.getByRole('dialog'), 'Activar')
  await home.getByRole('switch', { name: /Autopilot/, checked: true }).waitFor()
  await check(home)
})
