import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { getCollectorKey } from '../../src/contract/api/company-settings.ts'
import { validateToken } from '../../src/contract/api/sign-in.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { createAccount } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { signIn } from '../support/portal.ts'
import { startProduct } from '../support/product.ts'

let browser, product, admin, page
const pageErrors = []

const sonde = async (...args) =>
  (
    await promisify(execFile)(process.execPath, ['server/bin/sonde.js', ...args], {
      env: product.env,
    })
  ).stdout
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click()
const confirm = (name) => press(name, page.getByRole('dialog'))
const sees = (text) => page.getByText(text).first().waitFor()
const open = (path) => page.goto(product.url + path)

beforeAll(async () => {
  product = await startProduct({ SONDE_DEFAULT_TIER: 'trial' })
  admin = await createAccount(product.url)
  await admin.call(updateUser, {
    params: { id: admin.user.id },
    body: { user: { show_tutorial: false } },
  })
  browser = await launchBrowser()
  const context = await browser.newContext()
  context.on('weberror', (error) => pageErrors.push(error.error().message))
  page = await context.newPage()
  await open('/settings/company')
  await signIn(page, admin.email, admin.password)
})

afterAll(async () => {
  await browser?.close()
  await product?.stop()
})

test('a change to the company reaches another tab, and keeps what is being typed there', async () => {
  await page.getByLabel('Country').selectOption('ES')
  const other = await page.context().newPage()
  await other.goto(`${product.url}/settings/company`)
  await other.getByLabel('Company name').fill('Renamed Company')
  await other.getByLabel('Company name').press('Enter')
  await other.getByText('Saved').waitFor()
  await other.close()
  await expect
    .poll(() => page.getByLabel('Company name').inputValue(), { timeout: 30_000 })
    .toBe('Renamed Company')
  expect(await page.getByLabel('Country').inputValue()).toBe('ES')
})

test('an admin rotates the collector key and allows an origin', async () => {
  await press('Rotate key')
  await confirm('Rotate key')
  await page.getByRole('group', { name: 'Collector API key' }).waitFor()
  await sees((await admin.call(getCollectorKey)).custom_collector_api_key)

  const form = page.getByRole('form', { name: 'Embedding' })
  await form.getByLabel('Allowed origins').fill('https://console.example/app')
  await press('Save', form)
  await sees('is not an origin')
  await form.getByLabel('Allowed origins').fill('https://console.example')
  await press('Save', form)
  await form.getByText('Saved').waitFor()
  await admin.call(validateToken, { headers: { origin: 'https://console.example' } })
})

test('an admin invites someone, revokes it, and cannot remove the last admin', async () => {
  await open('/settings/users')
  await press('Remove Test Admin')
  await confirm('Remove')
  await sees('A company needs an admin')
  await confirm('Cancel')

  await page.getByLabel('Email').fill('colleague@example.test')
  await press('Create invitation')
  await press('Done')
  await press('Revoke the invitation of colleague@example.test')
  await confirm('Revoke')
  await sees('No invitation is waiting')
})

test('an upgrade is requested, seen by the operator, and granted on the open page', async () => {
  await open('/billing')
  await sees('Your trial ends on')
  await press('Choose Insights')
  await page.waitForURL('**/upgrade/insights')
  await page.getByLabel('Note for the operator').fill('Two offices')
  await press('Send request')
  await sees('Insights requested')
  expect(await sonde('upgrade-requests')).toContain('Two offices')
  await sonde('set-tier', admin.email, 'insights')
  await sees('Your plan: Insights')
})

test('the audit log shows who did it, and is searched', async () => {
  await open('/settings/audit')
  await page.getByRole('row', { name: /Plan changed.*The operator/ }).waitFor()
  await page.getByLabel('Search the log').fill('console.example')
  await expect
    .poll(() => page.getByRole('row').allTextContents(), { timeout: 30_000 })
    .toEqual([expect.stringContaining('Event'), expect.stringContaining('Allowed origins changed')])
})

test('a password change ends the other sessions', async () => {
  await open('/settings/profile')
  await page.getByRole('button', { name: 'Sign out other sessions' }).waitFor()
  await press('Change password')
  await page.getByLabel('Current password').fill('not-this-1')
  await page.getByLabel('New password', { exact: true }).fill('brand-new-horse-2')
  await page.getByLabel('Confirm new password').fill('brand-new-horse-2')
  await press('Save password')
  await sees('This is not your current password')
  await page.getByLabel('Current password').fill(admin.password)
  await press('Save password')
  await sees('Your password was changed')
  await page.getByRole('button', { name: 'Sign out other sessions' }).waitFor({ state: 'hidden' })
  await expect(admin.call(validateToken)).rejects.toMatchObject({ status: 401 })
})

test('a saved language becomes the portal’s', async () => {
  const form = page.getByRole('form', { name: 'Details' })
  await form.getByLabel('Language').selectOption('es')
  await press('Save', form)
  await page.getByRole('heading', { name: 'Su perfil' }).waitFor()
})

test('the operator’s password reset signs the open page out', async () => {
  expect(await sonde('reset-second-factor', admin.email)).toContain('has no second factor')
  await sonde('reset-password', admin.email)
  await page.waitForURL('**/account/login*')
  expect(pageErrors).toEqual([])
})
