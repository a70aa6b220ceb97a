import { expect } from 'vitest'
import { attributeName } from '../../../src/elements/runtime/attributes.ts'
import type { Stage } from './stage.ts'
import { definitionOf } from './tags.ts'

const SAMPLES = {
  period: 'yesterday',
  filter: 'state=closed&client=10.0.0.1&site=other',
  theme: 'dark',
}

function otherThan(name: string, fallback: unknown) {
  return Array.isArray(fallback) ? fallback.at(-1) : (SAMPLES[name] ?? 'other')
}

/** For each tag, its attributes with a value that is not their default. */
function otherValues(tags: string[]) {
  return tags.map((tag) => {
    const { attributes, properties = {} } = definitionOf(tag)
    const values = Object.entries({ theme: '', ...attributes }).map(([name, fallback]) => ({
      name,
      attribute: attributeName(name),
      value: otherThan(name, fallback),
    }))
    return { tag, values, properties: Object.keys(properties) }
  })
}

export async function honoursEarlyValues(stage: Stage, tags: string[]) {
  const { page } = await stage.show([])
  const faults = await page.evaluate(
    (all) =>
      all.flatMap(({ tag, values, properties }) => {
        // This document has no custom elements, like a page before the loader has run.
        const element = document.implementation.createHTMLDocument().createElement(tag)
        const given = [...values, ...properties.map((name) => ({ name, value: ['secret'] }))]
        for (const { name, value } of given) element[name] = value
        customElements.upgrade(document.adoptNode(element))
        const lost = given.filter(
          ({ name, value }) => Object.hasOwn(element, name) || element[name] !== value,
        )
        const reflected = element.outerHTML.includes('secret') ? [element.outerHTML] : []
        return [...lost.map(({ name }) => `${tag} lost ${name}`), ...reflected]
      }),
    otherValues(tags),
  )
  expect(faults).toEqual([])
}

export async function readsDefaults(stage: Stage, tags: string[]) {
  const { page } = await stage.show([])
  const faults = await page.evaluate(
    (all) =>
      all.flatMap(({ tag, values }) =>
        values.flatMap(({ name, attribute, value }) => {
          const element = document.createElement(tag)
          const initial = element[name]
          element[name] = value
          element.removeAttribute(attribute)
          const removed = element[name]
          element.setAttribute(attribute, '')
          return removed === initial && element[name] === initial ? [] : `${tag} ${attribute}`
        }),
      ),
    otherValues(tags),
  )
  expect(faults).toEqual([])
}

export async function drawsDefaults(stage: Stage, tags: string[]) {
  const drawn = tags.filter((tag) => tag !== 'sonde-session')
  const { page } = await stage.show(drawn)
  const texts = () =>
    page.evaluate(async () => {
      await probe.settle()
      const entries = probe.tested().map((element) => {
        const words = probe.find(element, 'h1, h2, h3, label, button, [part~=card] > p')
        const choices = probe.find(element, 'select, :checked').map(({ value }) => value)
        const { theme } = probe.rootOf(element).dataset
        return [element.localName, [theme, ...words.map(probe.nameOf), ...choices].join('|')]
      })
      return Object.fromEntries(entries)
    })
  const change = (how: 'set' | 'remove' | 'empty') =>
    page.evaluate(
      ([all, how]) => {
        for (const { tag, values } of all) {
          const element = document.querySelector(`${tag}[data-tested]`)
          for (const { name, attribute, value } of values) {
            if (how === 'set') element[name] = value
            else if (how === 'empty') element.setAttribute(attribute, '')
            else element.removeAttribute(attribute)
          }
        }
      },
      [otherValues(drawn), how] as const,
    )

  await page.locator('sonde-incident').evaluate((one) => one.removeAttribute('incident-id'))
  await page.locator('sonde-machine').evaluate((one) => one.removeAttribute('machine-id'))
  await page.locator('sonde-search').evaluate((one) => one.removeAttribute('filter'))
  const initial = await texts()
  for (const how of ['remove', 'empty'] as const) {
    await change('set')
    // React draws this many elements over more frames than `settle` waits for.
    const unchanged = (now) => drawn.filter((tag) => now[tag] === initial[tag])
    await expect.poll(() => texts().then(unchanged)).toEqual([])
    await change(how)
    await expect.poll(texts).toEqual(initial)
  }
}
