import type { Session } from '../../src/core/session/types.ts'
import type { Provider } from '../../src/core/wire/provider.ts'
import { element, setAttributes } from './dom.ts'
import { FRAMES } from './frames/frames.ts'
import { NOT_FOUND, notFoundNotice } from './notices.ts'
import type { Place } from './router.ts'

export interface Stage {
  main: HTMLElement
  show(place: Place, provider: Provider | undefined): void
}

/** Draws a place: its frame, its element and the page's title. */
export function createStage(session: Session, root: HTMLElement): Stage {
  const main = element('main', { tabindex: '-1' })
  let surroundings: HTMLElement[] = []
  let shownPath: string | undefined
  root.append(main)

  function drawFrame({ url, match }: Place, provider: Provider | undefined): void {
    const name = match?.route.frame ?? 'application'
    const focusedId = document.activeElement?.id
    const wasMenuOpen = document.querySelector('#user-menu:popover-open') !== null
    const parts: { header?: HTMLElement; footer?: HTMLElement } = FRAMES[name]({
      session,
      provider,
      path: url.pathname,
    })

    for (const part of surroundings) part.remove()
    surroundings = Object.values(parts)
    if (parts.header) main.before(parts.header)
    if (parts.footer) main.after(parts.footer)
    document.body.dataset.frame = name

    // A change of language redraws the frame under the picker that made it.
    if (url.pathname !== shownPath) return
    if (wasMenuOpen) document.getElementById('user-menu')?.showPopover()
    if (focusedId) document.getElementById(focusedId)?.focus()
  }

  function drawPage({ url, match }: Place): void {
    if (!match) return main.replaceChildren(notFoundNotice(session))
    const { route, params } = match
    // The element stays while its routes follow one another, and so does what was typed in it.
    const kept = main.firstElementChild?.localName === route.tag ? main.firstElementChild : null
    const page = kept ?? document.createElement(route.tag)
    setAttributes(page, route.attributes?.({ params, query: url.searchParams }) ?? {})
    if (!kept) main.replaceChildren(page)
  }

  function show(place: Place, provider: Provider | undefined): void {
    drawFrame(place, provider)
    drawPage(place)
    const title = session.translate(place.match?.route.title ?? NOT_FOUND)
    document.title = provider ? `${title} · ${provider.name}` : title

    const hasMoved = shownPath !== undefined && shownPath !== place.url.pathname
    shownPath = place.url.pathname
    if (!hasMoved) return
    main.focus({ preventScroll: true })
    scrollTo(0, 0)
  }

  return { main, show }
}
