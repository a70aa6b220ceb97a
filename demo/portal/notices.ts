import { msg, type Session } from '../../src/core/index.ts'
import { element } from './page/dom.ts'
import { DASHBOARD } from './routing/guards.ts'

export const NOT_FOUND = msg('Page not found')

export function notFoundNotice({ translate }: Session): HTMLElement {
  return element(
    'section',
    { class: 'notice' },
    element('h1', {}, translate(NOT_FOUND)),
    element('p', {}, translate(msg('Nothing is at this address. The link may be out of date.'))),
    element('a', { href: DASHBOARD, 'data-route': '' }, translate(msg('Go to Dashboard'))),
  )
}

/** Shown while a stored user cannot be checked. The session keeps trying by itself. */
export function outageNotice({ translate }: Session): HTMLElement {
  return element(
    'section',
    { class: 'notice', role: 'status' },
    element('h1', {}, translate(msg('The server is not answering'))),
    element('p', {}, translate(msg('You are still signed in. This page returns when it does.'))),
  )
}

/** Stands after a page until its code has arrived and drawn it, or has failed to. */
export function showLoading({ translate }: Session, page: Element): void {
  const notice = element('p', { class: 'loading', role: 'status' }, translate(msg('Loading…')))
  page.after(notice)
  for (const name of ['sonde-ready', 'sonde-error']) {
    page.addEventListener(name, () => notice.remove(), { once: true })
  }
}
