import { msg, type Message } from '../../../src/core/index.ts'
import { element, setAttributes } from '../page/dom.ts'
import type { MenuGroup, Route } from '../routing/route.ts'
import { ROUTES } from '../routing/routes.ts'
import type { FrameContext } from './frame.ts'

/** Kept while the menu is redrawn, so that a badge neither blinks nor asks again. */
const badges = new Map<Route['tag'], HTMLElement>()

function badgeOf(tag: Route['tag']): HTMLElement {
  const badge = badges.get(tag) ?? document.createElement(tag)
  setAttributes(badge, { view: 'badge' })
  badges.set(tag, badge)
  return badge
}

/** The id lets the focus stay on a link that is redrawn. */
function link(id: string, path: string, label: string, isCurrent: boolean): HTMLElement {
  const current = isCurrent ? 'page' : undefined
  return element('a', { id, href: path, 'data-route': '', 'aria-current': current }, label)
}

function routesIn(menu: Route['menu'], { destination }: FrameContext): Route[] {
  return ROUTES.filter(
    (route) => route.menu === menu && route.allows?.({ ...destination, params: {} }) !== false,
  )
}

function linksOf(menu: Route['menu'], context: FrameContext): HTMLElement[] {
  return routesIn(menu, context).map(({ path, title, tag, badge }) => {
    const isCurrent = context.destination.url.pathname.startsWith(path)
    const made = link(`to${path}`, path, context.session.translate(title), isCurrent)
    if (badge) made.append(badgeOf(tag))
    return made
  })
}

const GROUPS: Record<Exclude<MenuGroup, 'home'>, Message> = {
  customers: msg('Your customers'),
  investigate: msg('Investigate'),
  connect: msg('Connect'),
  configure: msg('Configure'),
  developers: msg('For developers'),
}

function settingsLinks(context: FrameContext): HTMLElement[] {
  const [first] = routesIn('settings', context)
  const isCurrent = context.destination.match?.route.frame === 'settings'
  const label = context.session.translate(msg('Settings'))
  return first ? [link('to-settings', first.path, label, isCurrent)] : []
}

/** A sidebar where there is room. Otherwise `menuButton` opens it. */
export function mainMenu(context: FrameContext): HTMLElement {
  const { translate } = context.session
  const groups = Object.entries(GROUPS).flatMap(([name, title]) => {
    const links = linksOf(name as MenuGroup, context)
    if (name === 'configure') links.push(...settingsLinks(context))
    const heading = element('span', { id: `group-${name}` }, translate(title))
    const group = element(
      'div',
      { role: 'group', 'aria-labelledby': heading.id },
      heading,
      ...links,
    )
    return links.length > 0 ? group : []
  })
  const attributes = {
    id: 'main-menu',
    popover: 'auto',
    'aria-label': translate(msg('Main navigation')),
  }
  return element('nav', attributes, ...linksOf('home', context), ...groups)
}

export function menuButton({ session }: FrameContext): HTMLElement {
  const attributes = { id: 'menu-button', type: 'button', popovertarget: 'main-menu' }
  return element('button', attributes, session.translate(msg('Menu')))
}

export function settingsMenu(context: FrameContext): HTMLElement {
  const label = context.session.translate(msg('Settings'))
  const links = linksOf('settings', context)
  return element('nav', { class: 'settings-menu', 'aria-label': label }, ...links)
}
