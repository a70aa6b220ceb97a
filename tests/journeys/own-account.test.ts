import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import type { Browser, Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { confirmAddress } from '../../src/contract/api/confirmation.ts'
import { createInvitation } from '../../src/contract/api/invitations.ts'
import { requestPasswordReset } from '../../src/contract/api/recovery.ts'
import { signIn as signInCall } from '../../src/contract/api/sign-in.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { createCaller } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { newAccount } from '../support/new-account.ts'
import { signIn } from '../support/portal.ts'
import { startProduct, type Product } from '../support/product.ts'
import { startSmtp, type Smtp } from '../support/smtp.ts'

const NEW_PASSWORD = 'another-horse-8'
const address = () => `person-${randomUUID().slice(0, 8)}@example.test`
let smtp: Smtp, product: Product, browser: Browser, page: Page, host: Admin

type Admin = Awaited<ReturnType<typeof newAdmin>>

async function newAdmin(companyName?: string) {
  const account = await newAccount(product.url, companyName)
  const { call } = createCaller(product.url)
  const confirmation_token = (await smtp.next(account.email)).link.searchParams.get(
    'confirmation_token',
  )!
  await call(confirmAddress, { body: { confirmation_token } })
  const { token, user } = await call(signInCall, { body: { user: account } })
  const caller = createCaller(product.url, token, account.company)
  await caller.call(updateUser, {
    params: { id: user!.id },
    body: { user: { show_tutorial: false } },
  })
  return { ...account, ...caller }
}

beforeAll(async () => {
  smtp = await startSmtp()
  ;[product, browser] = await Promise.all([startProduct(smtp.settings), launchBrowser()])
  host = await newAdmin('Colleagues')
})
afterEach(() => page.context().close())
afterAll(() => Promise.all([browser?.close(), product?.stop(), smtp?.stop()]))

const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text)
const sees = (text: string) => page.getByText(text).first().waitFor()

async function seesAccessibly(text: string) {
  await sees(text)
  await expectAccessible(page, 'html', { runOnly: ['wcag2a', 'wcag2aa', 'wcag22aa'] })
}

async function open(url: string, options = {}) {
  page = await browser.newPage({ viewport: { width: 375, height: 800 }, ...options })
  page.setDefaultTimeout(15_000)
  await page.goto(new URL(url, product.url).href)
}

async function enter({ email, password }: Admin, path: string, options = {}) {
  await open(path, options)
  await signIn(page, email, password)
  await page.waitForURL(`**${path}`)
}

async function invitationTo(email: string) {
  await host.call(createInvitation, { body: { invitation: { email, role: 'user' } } })
  return (await smtp.next(email)).link.href
}

async function choosePassword(label: string, button: string) {
  await fill(label, NEW_PASSWORD)
  await fill('Confirm password', NEW_PASSWORD)
  await press(button)
}

test('a reset link outlasts a reload, works while signed in, and says at once when it is used', async () => {
  const [owner, other] = [await newAdmin(), await newAdmin()]
  async function resetLink({ email }: Admin) {
    await createCaller(product.url).call(requestPasswordReset, { body: { user: { email } } })
    return (await smtp.next(email)).link.href
  }
  await enter(owner, '/settings/profile')
  const link = await resetLink(other)
  await page.goto(link)
  await sees(`For ${other.email}`)
  expect(page.url()).toBe(`${product.url}/account/reset-password`)
  await page.reload()
  await choosePassword('New password', 'Change password')
  await sees(`You are signed in as ${owner.email}`)
  await press('Continue')
  await page.waitForURL('**/dashboard')

  await page.goto(link)
  await seesAccessibly('This link has expired or was already used')
  await page.goto(await resetLink(owner))
  await choosePassword('New password', 'Change password')
  await press('Go to Login')
  await signIn(page, owner.email, NEW_PASSWORD)
  await page.waitForURL('**/dashboard')
})

test('an invitation opened by someone else outlasts a reload, and its account can be deleted', async () => {
  const email = address()
  await enter(host, '/settings/profile')
  await page.goto(await invitationTo(email))
  await seesAccessibly('Sign out and continue')
  await press('Sign out and continue')
  await fill('Name', 'Test Member')
  await page.reload()
  expect(await page.getByLabel('Name', { exact: true }).inputValue()).toBe('Test Member')
  await choosePassword('Password', 'Accept invitation')
  await page.waitForURL('**/dashboard')

  await page.goto(`${product.url}/settings/profile`)
  await press('Delete account')
  await fill('Current password', NEW_PASSWORD)
  await page.reload()
  expect(await page.getByLabel('Current password').inputValue()).toBe('')
  await fill('Current password', NEW_PASSWORD)
  await seesAccessibly('This cannot be undone')
  await press('Delete my account for good')
  await sees('Your account has been deleted')
  await signIn(page, email, NEW_PASSWORD)
  await sees('Invalid email or password')
})

test('someone who signed up alone joins their colleagues, once they agree to lose their company', async () => {
  const loner = await newAdmin('Solo')
  await open(await invitationTo(loner.email), { colorScheme: 'dark' })
  await press('Sign in')
  await page.goBack()
  await sees('This address already has an account')
  await press('Sign in')
  await signIn(page, loner.email, loner.password)
  await sees('Export its data')
  await page.reload()
  await fill('To delete Solo, type its name', 'Other')
  await fill('Current password', loner.password)
  await press('Accept invitation')
  await seesAccessibly('This is not the company’s name')
  await fill('To delete Solo, type its name', 'Solo')
  await press('Accept invitation')
  await page.waitForURL('**/dashboard')
  const { company } = await createCaller(product.url).call(signInCall, { body: { user: loner } })
  expect(company?.name).toBe('Colleagues')
})

test('an address changes by its link, and an only user is led to the company’s settings', async () => {
  const [admin, email] = [await newAdmin(), address()]
  await enter(admin, '/settings/profile')
  await press('Change address')
  await fill('New address', email)
  await page.reload()
  await fill('Current password', admin.password)
  await press('Continue')
  await sees('To finish, open the link')
  await page.reload()
  await press('Delete account')
  await seesAccessibly('To finish, open the link')
  await press('Export or delete the company')
  await page.waitForURL('**/settings/company')

  await page.goto((await smtp.next(email)).link.href)
  await seesAccessibly(`You are signed in as ${email}`)
  await press('Continue')
  await page.waitForURL('**/dashboard')
})

test('audit search finds the names that the log shows, in each language', async () => {
  await invitationTo('audited@example.test')
  await enter(host, '/settings/audit')
  async function finds(search: string, event: string) {
    const events = () =>
      page
        .locator('tbody strong')
        .allTextContents()
        .then((all) => [...new Set(all)])
    await page.getByRole('searchbox').fill('nothing like it')
    await expect.poll(events, { timeout: 10_000 }).toEqual([])
    await page.getByRole('searchbox').fill(search)
    await expect.poll(events, { timeout: 10_000 }).toEqual([event])
  }
  await finds('Person invited', 'Person invited')
  await finds('Method: Password', 'Signed in')
  await page.goto(`${product.url}/settings/audit?lng=es`)
  await finds('persona invitada', 'Persona invitada')
  await finds('Correo electronico: audited@', 'Persona invitada')
})

test('with no mail server, an invitation gives a link and claims no mail', async () => {
  await product.halt()
  product.env.SONDE_SMTP_URL = ''
  await product.start()
  const email = address()
  await enter(host, '/settings/users')
  await fill('Email', email)
  await press('Create invitation')
  const shown = page.getByRole('group', { name: 'Invitation link' }).locator('code')
  const first = await shown.textContent()
  await seesAccessibly('Pass this link on')
  await press('Done')
  expect(await page.getByText('Invitation sent').count()).toBe(0)
  await press(`New link for ${email}`)
  await press('New link')
  const second = await shown.textContent()

  await page.goto(first!)
  await sees('This invitation is no longer valid')
  await page.goto(second!)
  await sees(`has invited ${email}`)
  await press('Not now')
  await page.waitForURL('**/dashboard')
})

test('a provider with no mail server gets the links for a first admin and a technician', async () => {
  await promisify(execFile)(
    process.execPath,
    ['server/bin/sonde.js', 'make-manager', host.email, '--force'],
    { env: product.env },
  )
  async function givesLink(label: string, button: string) {
    const email = address()
    await fill(label, email)
    await press(button)
    await sees(`give this link to ${email}`)
    await sees('invitation_token=')
    await press('Done')
  }
  await enter(host, '/customers')
  await press('Add customer')
  await fill('Company name', 'Bakery')
  await givesLink('Email of its first admin (optional)', 'Add')
  await press('Invite admin to Bakery')
  await givesLink('Email', 'Create invitation')
  await page.goto(`${product.url}/settings/technicians`)
  for (const button of ['Invite a technician', 'Invite admin']) {
    await press(button)
    await givesLink('Email', 'Create invitation')
  }
})
