import { mkdirSync, writeFileSync } from 'node:fs'
import type { Page, Route } from 'playwright-core'
import { beforeAll, describe, expect, test } from 'vitest'
import { newAccount, type Account } from '../support/new-account.ts'
import { partnerSite, submitLogin } from '../support/partner-page.ts'

const partner = partnerSite()
const LOGIN = '<sonde-login></sonde-login>'
let account: Account

beforeAll(async () => {
  account = await newAccount(partner.product.url)
})

/** Holds back the requests that match until `release` is called, or fails them after `lose`. */
async function hold(page: Page, pattern: string) {
  const waiting: Route[] = []
  const asked: string[] = []
  let answer: ((route: Route) => Promise<void>) | undefined
  await page.route(pattern, (route) => {
    asked.push(route.request().url())
    return answer ? answer(route) : void waiting.push(route)
  })
  const answerAll = (given: NonNullable<typeof answer>) => {
    answer = given
    return Promise.all(waiting.splice(0).map(given))
  }
  return {
    asked,
    release: () => answerAll((route) => route.continue()),
    lose: () => answerAll((route) => route.abort()),
  }
}

interface Visit {
  width?: number
  colorScheme?: 'light' | 'dark'
  strict?: boolean
  before?: (page: Page) => Promise<unknown>
}

/** Opens a page on which only the loader has arrived. */
async function openEarly(body: string, { width = 1440, colorScheme, strict, before }: Visit = {}) {
  const { url } = partner.product
  const policy = `default-src 'self' ${url} ${url.replace('http', 'ws')}; require-trusted-types-for 'script'; trusted-types 'none'`
  const signIns: Record<string, unknown>[] = []
  let chunks!: Awaited<ReturnType<typeof hold>>
  const visit = await partner.open(body, {
    headers: strict ? { 'content-security-policy': policy } : {},
    async before(page) {
      await page.setViewportSize({ width, height: 800 })
      await page.emulateMedia({ colorScheme })
      chunks = await hold(page, '**/embed/chunks/**')
      page.on('request', (request) => {
        if (request.postData()?.includes('password')) signIns.push(request.postDataJSON())
      })
      await before?.(page)
    },
  })
  const { page } = visit
  const reactDrawn = () => page.locator('sonde-login-view [part=card]').first().waitFor()
  return {
    ...visit,
    chunks,
    signIns,
    reactDrawn,
    email: page.locator('[name=email]'),
    password: page.locator('[name=password]'),
    letReactIn: () => chunks.release().then(reactDrawn),
    signedIn: () => page.getByRole('button', { name: 'Sign out' }).waitFor(),
  }
}

describe('the swap to React changes no pixel', () => {
  const branded = `<style>body { --sonde-accent: teal; --sonde-radius: 0px; --sonde-font-size: 16px }
    sonde-login::part(card) { border: 3px dashed } input, label, button { margin: 9px; color: red }</style>
    <sonde-login><b slot="logo">Partner</b><p slot="promo">Our own words</p></sonde-login>`
  const cases: [string, string, Visit][] = [
    ['split-light', LOGIN, { strict: true }],
    ['split-narrow-dark', '<sonde-login theme="dark"></sonde-login>', { width: 375, strict: true }],
    [
      'card-auto-spanish',
      '<sonde-session theme="auto" lang="es-MX"><sonde-login layout="card"></sonde-login></sonde-session>',
      { width: 700, colorScheme: 'dark', strict: true },
    ],
    ['split-spanish', '<sonde-login lang="es"></sonde-login>', { width: 900 }],
    ['branded', branded, {}],
  ]

  test.each(cases)('%s', async (name, body, visit) => {
    // The logo waits for the provider in React too, and the catalogue is slow.
    const before = (page: Page) =>
      Promise.all([hold(page, '**/api/v1/provider*'), hold(page, '**/locales/**')])
    const { page, email, letReactIn, logged, exceptions } = await openEarly(body, {
      ...visit,
      before,
    })
    await email.fill('typed@example.com')
    // A caret blinks.
    await email.blur()
    const look = async () => ({
      picture: await page.screenshot(),
      roles: await page.locator('body').ariaSnapshot(),
    })
    const early = await look()
    await letReactIn()
    const late = await look()

    const folder = process.env.SONDE_SCREENSHOTS
    if (folder) {
      mkdirSync(folder, { recursive: true })
      writeFileSync(`${folder}/${name}-early.png`, early.picture)
      writeFileSync(`${folder}/${name}-late.png`, late.picture)
    }
    expect(early.roles).toContain(name.includes('spanish') ? 'Contraseña' : 'Password')
    expect(late.roles).toBe(early.roles)
    expect(late.picture.equals(early.picture)).toBe(true)
    expect([...logged, ...exceptions]).toEqual([])
  })
})

test.each([
  ['en', 'Accounts are by invitation.'],
  ['es', 'El acceso es por invitación.'],
])('nothing moves when the server sends a logo and closes sign-up (%s)', async (lang, closed) => {
  const { url } = partner.product
  const logo_url = partner.site.serve(
    '/logo.svg',
    '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100"/>',
    { 'content-type': 'image/svg+xml' },
  )
  const provider = await (await fetch(`${url}/api/v1/provider`)).json()
  const json = { ...provider, logo_url, sign_up_open: false }
  const { page, email, letReactIn } = await openEarly(
    `<sonde-login lang="${lang}"></sonde-login>`,
    {
      width: 375,
      before: (page) => page.route('**/api/v1/provider*', (route) => route.fulfill({ json })),
    },
  )
  const places = async () => [
    await email.boundingBox(),
    await page.locator('[part=card]').boundingBox(),
  ]
  const painted = await places()
  await letReactIn()
  await page.getByText(closed).waitFor()
  await page.locator('img[part=logo]').evaluate((image: HTMLImageElement) => image.decode())
  expect(await places()).toEqual(painted)
})

test('all the code of the login is asked for before any of it arrives', async () => {
  const before = (page: Page) => hold(page, '**/api/v1/**')
  const { page, chunks, email, letReactIn } = await openEarly(LOGIN, { before })
  await email.fill('typed')
  await page.screenshot()
  const askedAtOnce = [...chunks.asked]
  await letReactIn()
  expect(chunks.asked).toEqual(askedAtOnce)
})

test('React keeps the very form and inputs, with their text, selection, focus and tick', async () => {
  const { page, email, password, letReactIn, signIns, signedIn } = await openEarly(LOGIN)
  await page.evaluate(() => addEventListener('keydown', () => (document.title = 'Shortcut')))
  await page.getByLabel('Keep me signed in').check()
  // As a password manager does: no event, and a mark of its own.
  await password.evaluate((input: HTMLInputElement, value) => {
    input.value = value
    input.dataset.filled = 'yes'
  }, account.password)
  await email.pressSequentially('wrong')
  await email.evaluate((input: HTMLInputElement) => input.select())
  const nodes = await page.evaluateHandle(() => [...document.querySelectorAll('form, input')])

  await letReactIn()
  const same = await nodes.evaluate((early) =>
    [...document.querySelectorAll('form, input')].map((node, index) => node === early[index]),
  )
  expect(same).toEqual([true, true, true, true])
  await page.keyboard.type(account.email)
  expect(await email.inputValue()).toBe(account.email)
  expect(await page.title()).toBe('Partner')

  await page.getByRole('button', { name: 'Show password' }).click()
  expect(await password.getAttribute('type')).toBe('text')
  expect(await password.getAttribute('data-filled')).toBe('yes')
  expect(await page.getByLabel('Keep me signed in').isChecked()).toBe(true)
  await password.press('Enter')
  await signedIn()
  expect(signIns).toHaveLength(1)
  expect(await page.locator('form').count()).toBe(0)
})

test('an early Enter shows as busy, never leaves the page, and is sent once', async () => {
  const { page, letReactIn, signIns, signedIn } = await openEarly(LOGIN, { strict: true })
  const address = page.url()
  await submitLogin(page, account)
  await page.getByRole('button', { name: 'Sign in', disabled: true }).waitFor()
  await page.locator('[part=spinner]').waitFor()
  await page.locator('form').evaluate((form: HTMLFormElement) => {
    form.submit()
    HTMLFormElement.prototype.submit.call(form)
  })
  await letReactIn()
  await signedIn()
  expect(signIns).toHaveLength(1)
  expect(page.url()).toBe(address)
})

test('an early click is checked like any other, and typing then withdraws the error', async () => {
  const { page, email, letReactIn } = await openEarly(LOGIN)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await letReactIn()
  await page.locator('[name=email][aria-invalid]:focus').waitFor()
  await page.keyboard.type('a')
  await expect.poll(() => email.getAttribute('aria-invalid')).toBe(null)
})

test('typing on after an early Enter takes it back', async () => {
  const { page, password, letReactIn, signIns, signedIn } = await openEarly(LOGIN)
  await submitLogin(page, { ...account, password: account.password.slice(0, -2) })
  await page.keyboard.type(account.password.slice(-2, -1))
  expect(await page.locator('[part=spinner]').count()).toBe(0)
  await letReactIn()
  await page.keyboard.type(account.password.slice(-1))
  await password.press('Enter')
  await signedIn()
  expect(signIns).toHaveLength(1)
})

test('a button keeps its focus, and an early press of a link is followed', async () => {
  const first = await openEarly(LOGIN)
  await first.page.getByRole('button', { name: 'Use single sign-on' }).focus()
  await first.letReactIn()
  expect(await first.page.locator('button:focus').textContent()).toBe('Use single sign-on')

  const { page, letReactIn } = await openEarly(LOGIN)
  await page.getByRole('button', { name: 'Forgot your password?' }).click()
  await letReactIn()
  await page.locator('sonde-login[view=recover] [name=email]').waitFor()
  expect(await page.locator('input').count()).toBe(1)
})

test('when the code is lost, the text stays beside a retry that works', async () => {
  const { page, chunks, password, reactDrawn, signedIn } = await openEarly(LOGIN)
  await submitLogin(page, account)
  await chunks.lose()
  await page.getByRole('alert').getByText('This could not be loaded').waitFor()
  expect(await page.locator('[part=spinner]').count()).toBe(0)

  await chunks.release()
  await page.getByRole('button', { name: 'Try again' }).click()
  await reactDrawn()
  expect(await password.inputValue()).toBe(account.password)
  await password.press('Enter')
  await signedIn()
})

test('the painted Spanish gives way to English if the catalogue cannot be had', async () => {
  const before = async (page: Page) => (await hold(page, '**/locales/**')).lose()
  const { page, letReactIn } = await openEarly('<sonde-login lang="es"></sonde-login>', { before })
  await page.getByLabel('Contraseña', { exact: true }).fill('kept')
  await letReactIn()
  expect(await page.getByLabel('Password', { exact: true }).inputValue()).toBe('kept')
})

test('the portal can be typed in before React, and nothing moves when it arrives', async () => {
  const { page, email, password, letReactIn } = await openEarly('')
  await page.goto(partner.product.url)
  await email.fill(account.email)
  await password.fill(account.password)
  const place = await email.boundingBox()
  await letReactIn()
  await page.getByLabel('Language').waitFor()
  expect(await email.boundingBox()).toEqual(place)
  await page.keyboard.press('Enter')
  await page.waitForURL(/\/(start|dashboard)/)
})

test('two logins on a page each keep their own labels and text', async () => {
  const { page, letReactIn } = await openEarly(LOGIN + LOGIN)
  const emails = page.getByLabel('Email')
  await emails.nth(0).fill('first')
  await emails.nth(1).fill('second')
  await letReactIn()
  await expect.poll(() => page.locator('sonde-login-view [part=card]').count()).toBe(2)
  const values = await emails.evaluateAll((all: HTMLInputElement[]) => all.map((one) => one.value))
  expect(values).toEqual(['first', 'second'])
})

test('nothing is painted for another screen, or for someone who is signed in', async () => {
  const { page, email, letReactIn, signedIn } = await openEarly(LOGIN)
  const login = page.locator('sonde-login')
  await email.waitFor()
  await login.evaluate((element) => element.setAttribute('view', 'sso'))
  expect(await page.locator('form, [part=card]').count()).toBe(0)
  await login.evaluate((element) => element.removeAttribute('view'))
  await submitLogin(page, account)
  await letReactIn()
  await signedIn()

  await hold(page, '**/embed/chunks/**')
  await page.reload()
  await page.locator('sonde-login:defined').waitFor({ state: 'attached' })
  expect(await page.locator('form, [part=card]').count()).toBe(0)
})
