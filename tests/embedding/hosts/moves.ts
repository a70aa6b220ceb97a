import { expect } from 'vitest'
import type { Stage } from './stage.ts'

export async function keepsItsState(stage: Stage, tags: string[]) {
  const { page, exceptions } = await stage.show(tags)
  const { typed, faults } = await page.evaluate(async () => {
    const add = (tag) => document.body.appendChild(document.createElement(tag))
    const places = [
      add('form'),
      Object.assign(add('dialog'), { open: true }),
      add('div').attachShadow({ mode: 'open' }),
    ]
    const takenDown = async (elements) => {
      for (const element of elements) element.remove()
      while (elements.some(probe.rootOf)) await probe.frame()
    }
    const rulesOf = ({ shadowRoot }) =>
      shadowRoot.adoptedStyleSheets.flatMap((sheet) => [...sheet.cssRules]).length

    const elements = probe.tested()
    const witness = add('sonde-notification-card')
    const fields = elements.flatMap(probe.fields)
    for (const field of fields) {
      Reflect.set(Object.getPrototypeOf(field), 'value', 'typed', field)
      field.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
      await null
    }
    await probe.settle([...elements, witness])
    const before = elements.map((one) => ({ one, root: probe.rootOf(one), rules: rulesOf(one) }))

    for (const place of places) {
      place.append(...elements)
      await probe.frame()
    }
    // An element that left at the same time has been taken down by now.
    await takenDown([witness])
    const faults = [
      ...before
        .filter(({ one, root, rules }) => !root.isConnected || rulesOf(one) < rules)
        .map(({ one }) => `${one.localName} lost its view or styles`),
      ...fields
        .filter((field) => !field.isConnected || field.value !== 'typed')
        .map((field) => `${probe.nameOf(field)} lost its text`),
    ]

    await takenDown(elements)
    for (const one of elements) if (one.firstChild) faults.push(`${one.localName} kept children`)
    document.body.append(...elements)
    await probe.settle()
    for (const one of elements) {
      const { containerType } = getComputedStyle(probe.rootOf(one))
      if (containerType !== 'inline-size') faults.push(`${one.localName} came back unstyled`)
    }
    return { typed: fields.length, faults }
  })
  expect(typed).toBeGreaterThan(10)
  expect([...faults, ...exceptions]).toEqual([])
}
