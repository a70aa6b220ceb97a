import { msg } from '../../../src/core/i18n/message.ts'
import { element } from '../dom.ts'
import { ROUTES } from '../routes.ts'
import type { FrameContext } from './frame.ts'

export function navigation({ session, path }: FrameContext): HTMLElement {
  const links = ROUTES.filter((route) => route.inNavigation).map((route) =>
    element(
      'a',
      {
        href: route.path,
        'data-route': '',
        'aria-current': path.startsWith(route.path) ? 'page' : undefined,
      },
      session.translate(route.title),
    ),
  )
  return element('nav', { 'aria-label': session.translate(msg('Main navigation')) }, ...links)
}
