import { brandOf, msg, type Message } from '../../../src/core/index.ts'
import { element } from '../page/dom.ts'
import type { FrameContext } from './frame.ts'

export function helpLauncher({ session, provider }: FrameContext): HTMLElement {
  const article = (name: string): string =>
    `${session.$apiUrl.get()}/help/${name}?language=${session.$language.get()}`
  const support = brandOf(session.$user.get())?.support_email
  const destinations: [Message, string | null | undefined][] = [
    [
      msg('Contact support'),
      support && `mailto:${encodeURIComponent(support).replace('%40', '@')}`,
    ],
    [msg('Help centre'), provider?.help_url],
    [msg('Setting up a gateway'), article('gateways')],
    [msg('Setting up an appliance'), article('virtual-appliance')],
  ]
  const links = destinations.flatMap(([label, href]) =>
    href ? element('a', { href, target: '_blank', rel: 'noopener' }, session.translate(label)) : [],
  )

  const label = session.translate(msg('Help'))
  return element(
    'aside',
    { 'aria-label': label },
    element('button', {
      id: 'help',
      type: 'button',
      popovertarget: 'help-menu',
      'aria-label': label,
    }),
    element('div', { id: 'help-menu', popover: 'auto' }, ...links),
  )
}
