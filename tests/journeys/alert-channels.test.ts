import { expect, test } from 'vitest'
import { listWebhooks } from '../../src/contract/api/webhooks.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { partnerSite } from '../support/partner-page.ts'
import { createPartner } from '../support/partner.ts'
import { signIn } from '../support/portal.ts'

const partner = partnerSite()

test('a manager routes a channel to all customers, and one sees its exception', async () => {
  const { manager, addCompany } = await createPartner(partner.product)
  const bakery = await addCompany('Bakery')
  await addCompany('Garage')
  const options = { viewport: { width: 375, height: 900 } }
  const { page, exceptions } = await partner.open('', { options })
  const alerts = `${partner.product.url}/intelligence?view=alerts`
  await page.goto(alerts)
  await signIn(page, manager.email, manager.password)

  await page.getByRole('button', { name: 'Add a channel' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Name').fill('On call')
  await dialog.getByLabel('URL').fill('tls://siem.example')
  await dialog.getByLabel('Customers’ alerts').selectOption('all')
  await dialog.getByLabel('Add an exception').selectOption({ label: 'Bakery' })
  page.on('dialog', (question) => question.accept())
  await page.reload()
  await dialog.getByLabel('URL').fill('tls://siem.example')
  await dialog.getByRole('button', { name: 'Add', exact: true }).click()
  await dialog.getByLabel('Exception for Bakery').selectOption('critical')
  await expectAccessible(page, 'sonde-intelligence')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await page.getByText('Exceptions: Bakery (Critical)').waitFor()
  expect((await manager.call(listWebhooks)).webhooks).toMatchObject([
    { format: 'cef', health: true, routing: { all_customers: true } },
  ])

  // As the link in a customer's alert does.
  await page.goto(`${alerts}&company=${bakery.uuid}`)
  await page.getByText('Your provider is alerted too').waitFor()
  await page.getByText('Exception for this company').waitFor()
  await expectAccessible(page, 'sonde-intelligence')
  expect(exceptions).toEqual([])
})
