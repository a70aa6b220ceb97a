import type axe from 'axe-core'
import { lineage } from '../../../src/elements/runtime/surroundings.ts'
import { drawnNodes, ready } from './page.ts'
import { lastingViolations, rulesFor } from './violations.ts'

const HEADING = 'h1, h2, h3, h4, h5, h6'

/** Each theme is tried on a page of the other, where text with no surface of its own is lost. */
const PAGE_BEHIND = { dark: '#fff', light: '#111' }

function ownerOf(node: Element, session: Element) {
  return [...lineage(node)].find((ancestor) => ancestor.parentElement === session)
}

/** Findings that come only from unrelated elements standing side by side. */
function isFromNeighbour(rule: string, { element, any }: axe.NodeResult, session: Element) {
  const owner = ownerOf(element, session)
  if (rule === 'heading-order') {
    return drawnNodes(owner).find((node) => node.matches(HEADING)) === element
  }
  const related = any.flatMap(({ relatedNodes }) => relatedNodes)
  return (
    rule === 'landmark-unique' && related.every((node) => ownerOf(node.element, session) !== owner)
  )
}

async function applyTheme(session: HTMLElement, theme: string) {
  session.parentElement.style.background = PAGE_BEHIND[theme]
  session.setAttribute('theme', theme)
  for (const element of session.children) {
    const root = await ready(element)
    while (root.dataset.theme !== theme) await new Promise(requestAnimationFrame)
  }
  await new Promise(requestAnimationFrame)
}

/** Unreadable text, to prove that axe reaches as far as it is asked to. */
function plantCanary(parent: Element) {
  const canary = document.createElement('p')
  // First, because axe does not measure what a long dialog has scrolled out of sight.
  parent.prepend(canary)
  canary.style.cssText = 'color: #888; background: #777'
  canary.textContent = 'Canary'
  return canary
}

/** What axe finds in a session's elements, or in one part of them, in both themes. */
export async function audit(session: HTMLElement, part: Element = session) {
  const findings: string[] = []
  const canary = plantCanary(part === session ? await ready(session.lastElementChild) : part)
  // axe knows no top layer, and would take a later control behind a dialog to be over it.
  if (part instanceof HTMLDialogElement) part.style.zIndex = '1000'
  for (const theme of Object.keys(PAGE_BEHIND)) {
    await applyTheme(session, theme)
    const options: axe.RunOptions = {
      elementRef: true,
      selectors: false,
      resultTypes: ['violations'],
      ...rulesFor(theme),
    }
    const isCanary = ({ element }: axe.NodeResult) => element === canary
    const violations = await lastingViolations(part, options, isCanary)
    const contrast = violations.find(({ id }) => id === 'color-contrast')
    if (!contrast?.nodes.some(isCanary))
      findings.push(
        `axe missed unreadable text in ${theme} in ${part.querySelector('h2')?.textContent ?? part.localName}`,
      )
    for (const { id, nodes } of violations) {
      for (const node of nodes.filter(
        (one) => !isCanary(one) && !isFromNeighbour(id, one, session),
      )) {
        const owner = ownerOf(node.element, session).cloneNode() as Element
        findings.push(`${owner.outerHTML} ${theme} ${id}: ${node.html.slice(0, 160)}`)
      }
    }
  }
  canary.remove()
  return findings
}
