import type { Page, Request } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { startHostSite } from '../../support/host-site.ts'
import { newAccount } from '../../support/new-account.ts'
import { statusOf, submitLogin } from '../../support/partner-page.ts'
import type { Stage } from './stage.ts'
import { DRAWN, markupOf } from './tags.ts'

const LOGIN = '<sonde-session><sonde-login></sonde-login></sonde-session>'

const status = (page: Page) => expect.poll(() => statusOf(page.locator('sonde-session')))

const tokenIn = (page: Page) =>
  page.locator('sonde-session').evaluate((element) => element.session.users.get().token)

export async function tabsActAsOne({ partner }: Stage) {
  const { page: first } = await partner.open(LOGIN)
  const context = first.context()
  const { page: second } = await partner.open(LOGIN, { context })
  await submitLogin(first, await newAccount(partner.product.url))
  await status(second).toBe('signed-in')
  const lapsed = await tokenIn(first)
  // A token issued within the same second would be the same text.
  const issuedAt = JSON.parse(Buffer.from(lapsed.split('.')[1], 'base64url').toString()).iat
  await expect.poll(() => Date.now() / 1000).toBeGreaterThan(issuedAt + 1)

  let renewals = 0
  let letThrough = () => {}
  const bothAsked = new Promise<void>((resolve) => (letThrough = resolve))
  await context.route('**/refresh_token', async (route) => {
    renewals++
    await bothAsked
    await route.continue()
  })
  for (const page of [first, second]) {
    await page.locator('sonde-session').evaluate((element) => {
      element.renewed = element.session.refresh()
    })
  }
  letThrough()
  for (const page of [first, second]) {
    expect(await page.locator('sonde-session').evaluate((one) => one.renewed)).toBe(true)
  }
  expect(renewals).toBe(1)
  expect(await tokenIn(first)).not.toBe(lapsed)
  expect(await tokenIn(second)).toBe(await tokenIn(first))

  await second.locator('sonde-session').evaluate((element) => element.session.users.clear())
  await status(first).toBe('signed-out')
}

export async function needsNoCookie({ partner }: Stage, tags: string[]) {
  const { page } = await partner.open(`<sonde-session>${markupOf(tags)}</sonde-session>`)
  await submitLogin(page, await newAccount(partner.product.url))
  await status(page).toBe('signed-in')
  await page.reload()
  await status(page).toBe('signed-in')
  await page.getByRole('button', { name: 'Load sample data' }).first().waitFor()
  expect(await page.context().cookies()).toEqual([])
}

export async function namesTheSetting({ partner }: Stage) {
  const site = await startHostSite()
  onTestFinished(site.stop)
  const { page, logged } = await partner.open(LOGIN, { site })
  await submitLogin(page, await newAccount(partner.product.url))
  await page.getByText('SONDE_ALLOWED_ORIGINS').first().waitFor()
  expect(logged).toContainEqual(expect.stringMatching(/origin_not_allowed.*SONDE_ALLOWED_ORIGINS/))
}

export const STORAGES = {
  blocked() {
    for (const area of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError')
        },
      })
    }
  },
  full() {
    for (let size = 2 ** 22, index = 0; size >= 1; index++) {
      try {
        localStorage.setItem(String(index), 'x'.repeat(size))
      } catch {
        size /= 2
      }
    }
  },
  'holding rubbish'(url: string) {
    localStorage.setItem(`sonde.user ${url}`, '{"version":1,"user":7}')
    sessionStorage.setItem(`sonde.user ${url}`, '{{{')
  },
}

export const worksWithStorage =
  (name: string) =>
  async ({ partner }: Stage, tags: string[]) => {
    const { url } = partner.product
    const { page, exceptions } = await partner.open(
      `<sonde-session>${markupOf(tags)}</sonde-session>`,
      {
        before: (page) => page.addInitScript(`({ ${STORAGES[name]} })['${name}']('${url}')`),
      },
    )
    await submitLogin(page, await newAccount(url))
    await status(page).toBe('signed-in')
    await page.getByRole('button', { name: 'Load sample data' }).first().waitFor()
    expect(exceptions).toEqual([])
  }

export async function honoursLateApiBase({ partner }: Stage) {
  const calls: string[] = []
  const { page } = await partner.open(`<sonde-session>${markupOf(DRAWN)}</sonde-session>`, {
    before: async (page) => page.on('request', (request) => calls.push(request.url())),
  })
  await page.locator('sonde-login').getByLabel('Email').waitFor()
  const ownCalls = () => calls.filter((url) => url.startsWith(partner.site.origin))
  expect(ownCalls()).toEqual([page.url()])

  const late = partner.product.url.replace('127.0.0.1', 'localhost')
  await page.locator('sonde-session').evaluate((element, url) => (element.apiBase = url), late)
  await submitLogin(page, await newAccount(partner.product.url))
  await status(page).toBe('signed-in')
  expect(calls.filter((url) => url.includes('sign_in'))).toEqual([`${late}/api/v1/users/sign_in`])
}

export async function keepsCompaniesApart({ partner }: Stage, tags: string[]) {
  const requests: Request[] = []
  const side = (scope: string) =>
    `<sonde-session id="${scope}" scope="${scope}">${markupOf(tags)}</sonde-session>`
  const { page } = await partner.open(side('left') + side('right'), {
    before: async (page) => page.on('request', (request) => requests.push(request)),
  })
  await page.evaluate(() => {
    const heard: string[] = (window.heard = [])
    addEventListener('sonde-signed-in', ({ target, detail }) => {
      heard.push(`${target.id} ${detail.user.email}`)
    })
  })
  const [left, right] = [page.locator('#left'), page.locator('#right')]
  const accounts = [await newAccount(partner.product.url), await newAccount(partner.product.url)]

  await submitLogin(left, accounts[0])
  await left.getByRole('button', { name: 'Load sample data' }).first().click()
  await left
    .getByText(/sample data/i)
    .filter({ hasNotText: 'Load' })
    .first()
    .waitFor()
  expect(await statusOf(right)).toBe('signed-out')
  await submitLogin(right, accounts[1])
  await right.getByRole('button', { name: 'Load sample data' }).first().waitFor()

  for (const [index, session] of [left, right].entries()) {
    const { token, email } = await session.evaluate((one) => one.session.users.get())
    expect(email).toBe(accounts[index].email)
    const calls = requests.filter((request) => request.url().includes(accounts[index].company.uuid))
    const bearers = new Set(calls.map((request) => request.headers().authorization))
    expect([...bearers]).toEqual([`Bearer ${token}`])
  }
  expect(await page.evaluate(() => window.heard)).toEqual([
    `left ${accounts[0].email}`,
    `right ${accounts[1].email}`,
  ])

  await left.evaluate((element) => element.session.users.clear())
  await page.reload()
  await expect.poll(() => statusOf(right)).toBe('signed-in')
  expect(await statusOf(left)).toBe('signed-out')
}
