import { msg } from '../../../src/core/i18n/message.ts'
import { element } from '../dom.ts'
import type { Route } from '../route.ts'
import { ROUTES } from '../routes.ts'
import type { FrameContext } from './frame.ts'

function link(path: string, label: string, isCurrent: boolean): HTMLElement {
  const current = isCurrent ? 'page' : undefined
  return element('a', { href: path, 'data-route': '', 'aria-current': current }, label)
}

function routesIn(menu: Route['menu'], { place }: FrameContext): Route[] {
  return ROUTES.filter(
    (route) => route.menu === menu && route.allows?.({ ...place, params: {} }) !== false,
  )
}

function linksOf(menu: Route['menu'], context: FrameContext): HTMLElement[] {
  return routesIn(menu, context).map(({ path, title }) =>
    link(path, context.session.translate(title), context.place.url.pathname.startsWith(path)),
  )
}

export function mainMenu(context: FrameContext): HTMLElement {
  const { translate } = context.session
  const [firstSetting] = routesIn('settings', context)
  const inSettings = context.place.match?.route.frame === 'settings'
  return element(
    'nav',
    { 'aria-label': translate(msg('Main navigation')) },
    ...linksOf('main', context),
    firstSetting ? link(firstSetting.path, translate(msg('Settings')), inSettings) : '',
  )
}

export function settingsMenu(context: FrameContext): HTMLElement {
  const label = context.session.translate(msg('Settings'))
  const links = linksOf('settings', context)
  return element('nav', { class: 'settings-menu', 'aria-label': label }, ...links)
}
