import { waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import {
  drawn,
  drawnNodes,
  showSignedIn,
  showSignedOut,
  showSupervised,
  signedInScope,
} from './page.ts'

const CREDENTIAL_TAGS = ['sonde-login', 'sonde-sign-up']

let signedIn: ReturnType<typeof signedInScope> | undefined

async function showInItsSession(tag: string) {
  const html = `<${tag}></${tag}>`
  if (CREDENTIAL_TAGS.includes(tag)) return showSignedOut(html)
  if (tag === 'sonde-company-banner') return showSupervised(html)
  return showSignedIn(html, (await (signedIn ??= signedInScope())).scope)
}

/** Shows a tag as it is mostly seen: credential forms signed out, the rest signed in. */
export async function showAtWork(tag: string) {
  const element = await showInItsSession(tag)
  await waitFor(() => {
    const nodes = drawnNodes(element)
    expect(nodes.length).to.be.above(3)
    expect(nodes.filter((node) => node.matches('[aria-busy=true]'))).to.have.length(0)
  })
  return element
}

/** One test for each tag, so that a new tag is covered as soon as it is defined. */
export function everyElement(behaviour: string, check: (element) => unknown) {
  for (const { tag } of drawn) {
    it(`${tag} ${behaviour}`, async () => void (await check(await showAtWork(tag))))
  }
}

const LOOK =
  `display color background-color font-family font-size font-weight font-style line-height
  letter-spacing text-align text-transform text-indent margin-top padding-left border-top-width
  border-top-left-radius box-sizing width height`.split(/\s+/)

/** How everything in an element looks at this moment. */
export function lookOf(element: Element) {
  const nodes = drawnNodes(element.shadowRoot!.querySelector('.sonde-root')!)
  for (const node of nodes) {
    const transitions = node.getAnimations().filter((one) => one instanceof CSSTransition)
    for (const transition of transitions) transition.finish()
  }
  return nodes.map((node) => {
    const style = getComputedStyle(node)
    return `${node.localName} ${LOOK.map((name) => `${name}:${style.getPropertyValue(name)}`)}`
  })
}
