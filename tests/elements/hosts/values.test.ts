import { waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import { attributeName } from '../../../src/elements/kit/base/attributes.ts'
import { definitions } from '../../../src/elements/definitions.ts'
import { nextEvent, ready, show } from '../support/page.ts'

function otherThan(fallback: unknown) {
  if (Array.isArray(fallback)) return fallback.at(-1)
  if (typeof fallback === 'boolean') return !fallback
  return typeof fallback === 'number' ? fallback + 1 : 'other'
}

/** An element of a document that has no custom elements, as before the loader has run. */
function notUpgraded(tag: string) {
  return document.implementation.createHTMLDocument().createElement(tag)
}

describe('attributes and properties', () => {
  for (const { tag, attributes = {}, properties = {} } of definitions) {
    it(`${tag} honours values set before it is defined, and reflects no property`, () => {
      const element = notUpgraded(tag)
      const values = Object.fromEntries([
        ...Object.entries(attributes).map(([name, fallback]) => [name, otherThan(fallback)]),
        ...Object.keys(properties).map((name) => [name, ['secret']]),
      ])
      Object.assign(element, values)
      customElements.upgrade(document.adoptNode(element))

      for (const [name, value] of Object.entries(values)) {
        expect(Object.hasOwn(element, name), name).to.equal(false)
        expect(element[name], name).to.equal(value)
      }
      expect(element.outerHTML).not.to.contain('secret')
    })

    it(`${tag} goes back to the default of a removed or emptied attribute`, () => {
      const element = document.createElement(tag)
      for (const [name, fallback] of Object.entries({ theme: '', ...attributes })) {
        const initial = element[name]
        element[name] = otherThan(fallback)
        element.removeAttribute(attributeName(name))
        expect(element[name], name).to.equal(initial)
        if (typeof fallback === 'boolean') continue
        element.setAttribute(attributeName(name), '')
        expect(element[name], name).to.equal(initial)
      }
    })
  }

  it('draws early values, and stops drawing a removed one', async () => {
    const card = Object.assign(notUpgraded('sonde-notification-card'), {
      heading: 'Early heading',
      badges: ['Early badge'],
    })
    document.body.append(card)
    const root = await ready(card)
    expect(root.textContent).to.contain('Early heading').and.contain('Early badge')

    card.removeAttribute('heading')
    await waitFor(() => expect(root.textContent).not.to.contain('Early heading'))
  })

  it('reports a value that cannot be drawn, and recovers on a retry', async () => {
    const card = show('<sonde-notification-card heading="Mended"></sonde-notification-card>')
    const root = await ready(card)
    card.badges = [{ label: { not: 'text' } }]
    expect((await nextEvent(document, 'sonde-error')).detail.code).to.equal('render_failed')

    card.badges = []
    await waitFor(() => {
      root.querySelector<HTMLElement>('[role=alert] button')?.click()
      expect(root.textContent).to.contain('Mended')
    })
  })
})
