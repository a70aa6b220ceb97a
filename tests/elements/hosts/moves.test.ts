import { fireEvent, waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import { everyElement } from '../support/every-element.ts'
import { drawnNodes, ready } from '../support/page.ts'
import { afterTakeDown } from '../support/take-down.ts'

const PLACES: Record<string, (parent: Element) => ParentNode> = {
  form: (parent) => parent.appendChild(document.createElement('form')),
  dialog: (parent) =>
    parent.appendChild(Object.assign(document.createElement('dialog'), { open: true })),
  'shadow root': (parent) =>
    parent.appendChild(document.createElement('div')).attachShadow({ mode: 'open' }),
}

describe('an element that is moved', () => {
  everyElement('keeps its view, typed text and styles', async (element) => {
    const session = element.parentElement
    const root = await ready(element)
    const { fontFamily } = getComputedStyle(root)
    const ruleCount = () =>
      element.shadowRoot.adoptedStyleSheets.flatMap((sheet) => [...sheet.cssRules]).length
    const rules = ruleCount()
    const fields = drawnNodes(element).filter((node) =>
      node.matches('input:is([type=text], [type=email], [type=password]):read-write'),
    ) as HTMLInputElement[]
    for (const field of fields) fireEvent.input(field, { target: { value: 'typed' } })

    for (const make of Object.values(PLACES)) make(session).append(element)
    await afterTakeDown()

    expect(root.isConnected).to.equal(true)
    expect(getComputedStyle(root).fontFamily).to.equal(fontFamily)
    expect(ruleCount()).to.be.at.least(rules)
    expect(fields.filter((field) => !field.isConnected || field.value !== 'typed')).to.be.empty
  })

  everyElement('is taken down when removed, and drawn again when put back', async (element) => {
    const session = element.parentElement
    element.remove()
    await waitFor(() => expect(element.shadowRoot.querySelector('.sonde-root')).to.equal(null))
    expect(element.children).to.have.length(0)

    session.append(element)
    expect(getComputedStyle(await ready(element)).containerType).to.equal('inline-size')
  })
})
