import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { flowsOf, PASSWORDS } from './promises/flows.ts'
import type { Watchers } from './promises/watchers.ts'
import { startWorld, type World } from './promises/world.ts'

let world: World

beforeAll(async () => void (world = await startWorld()))
afterAll(() => world?.stop())

describe('through every flow on a partner’s page', () => {
  let watchers: Watchers

  beforeAll(async () => {
    const visit = await world.visit()
    watchers = visit.watchers
    for (const password of Object.values(PASSWORDS)) watchers.secrets.add(password)
    for (const [name, walk] of Object.entries(flowsOf(world, visit))) {
      await walk().catch((cause) => Promise.reject(new Error(`${name} failed`, { cause })))
      await watchers.inspect()
    }
    await visit.page.close()
  }, 900_000)

  test('no element changes the host’s URL, title, globals, cookies or styles', () => {
    const toProvider = `${world.product.url}/api/v1/users/saml/sign_in`
    expect(watchers.hostChanges()).toEqual([['address', toProvider]])
  })

  test('no password or token is in an attribute, event, URL, console line or error', () => {
    // Passwords, sessions, mailed links, keys and ten backup codes.
    expect(watchers.secrets.size).toBeGreaterThan(25)
    expect(watchers.leaks()).toEqual([])
  })
})

describe('the watchers', () => {
  const CHANGES = {
    address: () => history.pushState(null, '', '#moved'),
    markup: () => (document.body.style.overflow = 'hidden'),
    title: () => (document.title = 'Changed'),
    globals: () => (Array.prototype.flat = () => []),
    cookies: () => (document.cookie = 'planted=1'),
    styles: () => document.adoptedStyleSheets.push(new CSSStyleSheet()),
  }
  const LEAKS = {
    attribute: (secret) => {
      const root = document.querySelector('sonde-login').shadowRoot.firstElementChild
      root.setAttribute('title', secret)
      root.removeAttribute('title')
    },
    event: (secret) => document.dispatchEvent(new CustomEvent('planted', { detail: { secret } })),
    url: (secret) => void fetch(`/planted?${secret}`),
    console: (secret) => console.debug({ deep: { secret } }),
    error: (secret) => void Promise.reject(new Error(secret)),
  }

  test('each catch what is planted for them', async () => {
    const { page, open, sees, watchers } = await world.visit()
    watchers.secrets.add(PASSWORDS.first)
    await open(['login'])
    await sees('Sign in')
    for (const [plants, found] of [
      [CHANGES, watchers.hostChanges],
      [LEAKS, watchers.leaks],
    ] as const) {
      for (const [kind, plant] of Object.entries(plants)) {
        const kinds = () => watchers.inspect().then(() => found().map(([one]) => one))
        expect(await kinds()).not.toContain(kind)
        await page.evaluate(plant, PASSWORDS.first)
        await expect.poll(kinds).toContain(kind)
      }
    }
  })
})
