import type { Page } from 'playwright-core'
import { expect } from 'vitest'
import type { Stage } from './stage.ts'

/** A modal as page libraries make it: it takes stray focus back, wraps Tab and closes on Escape. */
function trapFocus() {
  const [modal, first, last] = ['modal', 'first', 'last'].map((id) => document.getElementById(id))
  window.escapes = 0
  document.addEventListener('focusin', ({ target }) => modal.contains(target) || first.focus())
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') window.escapes++
    if (event.key !== 'Tab' || document.activeElement !== last) return
    event.preventDefault()
    first.focus()
  })
}

const inModal = (elements: string) => `<div id="modal" role="dialog" aria-modal="true">
  <button id="first">First</button>${elements}<button id="last">Last</button></div>`

async function expectTyping(page: Page, field, where: string) {
  await field.evaluate((one) => (one.focus(), one.select()))
  await page.keyboard.press('g')
  expect(await field.evaluate((one) => one.value), where).toBe('g')
  await page.keyboard.press('Tab')
  const isNext = (one) => probe.focused() !== one && probe.focused().id !== 'first'
  expect(await field.evaluate(isNext), where).toBe(true)
}

export async function workInFocusTrap(stage: Stage, tags: string[]) {
  const { page } = await stage.show(tags, { around: inModal })
  await page.evaluate(trapFocus)
  await page.evaluate(() => probe.tested().forEach((element) => (element.hidden = true)))
  const takeEscapes = () => page.evaluate(() => [window.escapes, (window.escapes = 0)][0])
  const firstField = async (within) =>
    (await within.evaluateHandle((one) => probe.fields(one.dialog ?? one)[0])).asElement()
  const withDialogs = new Set<string>()

  for (const tag of tags) {
    const element = await page.locator(`${tag}[data-tested]`).elementHandle()
    await element.evaluate((one) => (one.hidden = false))
    const dialogs = await element.evaluateHandle((one) =>
      one.querySelector('form') ? [].values() : probe.dialogs(one),
    )
    for (;;) {
      const opened = await dialogs.evaluateHandle(async (all) => (await all.next()).value)
      const title = await opened.evaluate((one) => one?.dialog.querySelector('h2').textContent)
      if (!title) break
      withDialogs.add(tag)
      const field = await firstField(opened)
      if (field) await expectTyping(page, field, title)
      const hasFocus = ({ dialog }) => probe.nodes(dialog).includes(probe.focused())
      expect(await opened.evaluate(hasFocus), title).toBe(true)
      await page.keyboard.press('Escape')
      await page.waitForFunction(({ dialog }) => !dialog.isConnected, opened)
      expect(await opened.evaluate(({ opener }) => probe.focused() === opener), title).toBe(true)
      expect(await takeEscapes(), title).toBe(0)
    }

    const field = await firstField(element)
    if (field) {
      await expectTyping(page, field, tag)
      await field.press('Escape')
      expect(await takeEscapes(), tag).toBe(1)
    }
    await element.evaluate((one) => one.remove())
  }
  expect([...withDialogs]).toEqual(expect.arrayContaining(['sonde-labels', 'sonde-customers']))
}

export async function triggerNoShortcut(stage: Stage, tags: string[]) {
  const { page } = await stage.show(tags, { everyView: true })
  const heard = await page.evaluateHandle(() => {
    const keys = []
    for (const type of ['keydown', 'keypress', 'keyup']) {
      document.addEventListener(type, ({ target }) => keys.push(`${type} ${target.localName}`))
    }
    return keys
  })
  const fields = await page.evaluateHandle(() =>
    probe
      .tested()
      .flatMap((element) => [...probe.fields(element), ...probe.find(element, 'select')]),
  )
  const count = await fields.evaluate((all) => all.length)
  expect(count).toBeGreaterThan(30)
  for (let index = 0; index < count; index++) {
    await fields.evaluate((all, at) => all[at].focus({ preventScroll: true }), index)
    await page.keyboard.press('/')
  }
  expect(await heard.jsonValue()).toEqual([])

  // The page's own field is its own business, even when it is slotted into an element.
  await page.locator('sonde-notification-card[data-tested]').evaluate(async (card) => {
    const field = card.appendChild(document.createElement('input'))
    await probe.settle([card])
    field.focus()
  })
  await page.keyboard.press('/')
  expect(await heard.jsonValue()).toEqual(['keydown input', 'keypress input', 'keyup input'])
}
