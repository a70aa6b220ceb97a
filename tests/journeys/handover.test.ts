import { readFile } from 'node:fs/promises'
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { confirmAddress } from '../../src/contract/api/confirmation.ts'
import { requestSupervision } from '../../src/contract/api/customers.ts'
import { signIn as startSession } from '../../src/contract/api/sign-in.ts'
import { signUp } from '../../src/contract/api/sign-up.ts'
import { acceptSupervision, getSupervision } from '../../src/contract/api/supervision.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { createAccount, createCaller, registration } from '../support/api.ts'
import { partnerSite } from '../support/partner-page.ts'
import { createPartner } from '../support/partner.ts'
import { signIn } from '../support/portal.ts'
import { startProduct } from '../support/product.ts'
import { startSmtp } from '../support/smtp.ts'

const partner = partnerSite()
const pastTutorial = { user: { show_tutorial: false } }

const press = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true }).click()

async function visit({ email, password }, path: string, { url } = partner.product) {
  const { page } = await partner.open('', { options: { viewport: { width: 375, height: 900 } } })
  await page.goto(url + path)
  await signIn(page, email, password)
  return page
}

test('a company passes to another provider, and its admin exports and closes it', async () => {
  const north = await createPartner(partner.product, 'North IT')
  const south = await createPartner(partner.product, 'South IT')
  const owner = await createAccount(partner.product.url, { company_name: 'Bakery' })
  await owner.call(updateUser, { params: { id: owner.user.id }, body: pastTutorial })
  await north.manager.call(requestSupervision, { body: { email: owner.email } })
  const requests = async () => (await owner.call(getSupervision)).requests
  await expect.poll(requests).toHaveLength(1)
  await owner.call(acceptSupervision, { params: { id: (await requests())[0]!.id } })

  const giver = await visit(north.manager, '/customers')
  await press(giver, 'Offboard Bakery')
  await press(giver, 'Choose provider')
  await giver.getByLabel('Email of their customer manager').fill(south.manager.email)
  await press(giver, 'Send offer')
  await giver.getByText('they can now accept your offer').waitFor()
  await giver.keyboard.press('Escape')

  const taker = await visit(south.manager, '/customers')
  await taker.getByText('North IT offers you Bakery').waitFor()
  await expectAccessible(taker, 'sonde-customers')
  await press(taker, 'Accept Bakery')
  await press(taker.getByRole('dialog'), 'Accept')
  await taker.getByText('Accepted. Its admin has until').waitFor()

  const page = await visit(owner, '/settings/company')
  await page.getByText('North IT asks to hand your company over to South IT').waitFor()
  await expectAccessible(page, 'sonde-company-settings')
  await press(page, 'Agree to handover')
  await press(page.getByRole('dialog'), 'Agree to handover')
  await taker.getByRole('button', { name: 'Offboard Bakery' }).waitFor()
  await giver.getByRole('button', { name: 'Offboard Bakery' }).waitFor({ state: 'detached' })

  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Export data')])
  expect(await readFile(await file.path(), 'latin1')).toContain('audit-log.csv')
  await press(page, 'Delete company')
  await page.getByLabel('Type the company’s name to confirm').fill('Bakery')
  await press(page, 'Schedule deletion')
  await press(page, 'Keep company Bakery')
  await press(page.getByRole('dialog'), 'Keep company')
  await page.getByText('Bakery will be deleted on').waitFor({ state: 'hidden' })
})

test('a mail channel takes the code that was sent to its address', async () => {
  const smtp = await startSmtp()
  onTestFinished(smtp.stop)
  const product = await startProduct(smtp.settings)
  onTestFinished(product.stop)
  const { call } = createCaller(product.url)
  const admin = registration()
  await call(signUp, { body: admin })
  const { link } = await smtp.next(admin.email)
  await call(confirmAddress, {
    body: { confirmation_token: link.searchParams.get('confirmation_token')! },
  })
  const { token, user } = await call(startSession, { body: { user: admin, keep_login: true } })
  await createCaller(product.url, token).call(updateUser, {
    params: { id: user!.id },
    body: pastTutorial,
  })

  const page = await visit(admin, '/intelligence?view=alerts', product)
  await press(page, 'Add a channel')
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Name').fill('Tickets')
  await dialog.getByLabel('Format').selectOption('mail')
  await dialog.getByLabel('Mail address').fill('desk@example.test')
  await press(dialog, 'Save')
  await press(page, 'Enter the code')
  await dialog.getByLabel('Code').fill('wrong')
  await press(dialog, 'Save')
  await dialog.getByText('This is not the code that was sent to the address').waitFor()
  await expectAccessible(page, 'sonde-intelligence')
  const { text } = await smtp.next('desk@example.test')
  await dialog.getByLabel('Code').fill(/Code: (\w+)/.exec(text!)![1]!)
  await press(dialog, 'Save')
  await page.getByText('Nothing has been sent yet.').waitFor()

  await page.getByRole('checkbox', { name: /Test Admin/ }).uncheck()
  await page.getByText('You are removing the last recipient').waitFor()
  await press(page, 'Save')
  await page.getByText('Saved, with no recipient').waitFor()
})
