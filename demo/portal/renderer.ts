import { brandOf, type Provider, type Session } from '../../src/core/index.ts'
import type { Frame } from './frames/frame.ts'
import { FRAMES } from './frames/frames.ts'
import { NOT_FOUND, notFoundNotice, showLoading } from './notices.ts'
import { setAttributes, type Attributes } from './page/dom.ts'
import type { Destination } from './routing/guards.ts'

export interface Renderer {
  show(destination: Destination, provider: Provider | undefined): void
}

/** Draws a destination: its frame, its element and the page's title. */
export function createRenderer(session: Session, main: HTMLElement): Renderer {
  const banner = document.createElement('sonde-company-banner')
  let given: Attributes = {}
  let surroundings: HTMLElement[] = []
  let shownPath: string | undefined

  function drawFrame(destination: Destination, provider: Provider | undefined): void {
    const { url, match } = destination
    const name = match?.route.frame ?? 'application'
    const focusedId = document.activeElement?.id
    const openMenuId = document.querySelector(':popover-open')?.id
    const frame: Frame = FRAMES[name]
    const { header, sidebar, menu, footer } = frame({ session, provider, destination })

    for (const part of surroundings) part.remove()
    surroundings = [header, sidebar, menu, footer].filter((part) => part !== undefined)
    if (!header) banner.remove()
    else if (!banner.isConnected) main.before(banner)
    if (header) banner.before(header)
    if (sidebar) banner.before(sidebar)
    if (menu) main.before(menu)
    if (footer) main.after(footer)
    document.body.dataset.frame = name
    // On a phone that menu scrolls sideways.
    for (const link of document.querySelectorAll('.settings-menu [aria-current]')) {
      link.parentElement?.scrollBy(link.getBoundingClientRect().left - innerWidth / 3, 0)
    }

    // A change of language redraws the frame under the picker that made it.
    if (url.pathname !== shownPath) return
    if (openMenuId) document.getElementById(openMenuId)?.showPopover()
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true })
  }

  function drawPage({ match, ...visit }: Destination): void {
    if (!match) return main.replaceChildren(notFoundNotice(session))
    const { route, params } = match
    // The element stays while its routes follow one another, and so does what was typed in it.
    const kept = main.firstElementChild?.localName === route.tag ? main.firstElementChild : null
    const page = kept ?? document.createElement(route.tag)
    const outdated = Object.fromEntries(Object.keys(given).map((name) => [name, undefined]))
    given = route.attributes?.({ ...visit, params }) ?? {}
    setAttributes(page, { ...outdated, ...given })
    if (kept) return
    main.replaceChildren(page)
    // The login paints itself at once.
    if (route.tag !== 'sonde-login') showLoading(session, page)
  }

  function show(destination: Destination, provider: Provider | undefined): void {
    drawFrame(destination, provider)
    drawPage(destination)
    const title = session.translate(destination.match?.route.title ?? NOT_FOUND)
    const name = (brandOf(session.$user.get()) ?? provider)?.name
    document.title = name ? `${title} · ${name}` : title
    // A screen reader does not read a new title, but reads this when the focus arrives.
    setAttributes(main, { 'aria-description': title })

    const hasMoved = shownPath !== undefined && shownPath !== destination.url.pathname
    shownPath = destination.url.pathname
    if (!hasMoved) return
    main.focus({ preventScroll: true })
    scrollTo(0, 0)
  }

  return { show }
}
