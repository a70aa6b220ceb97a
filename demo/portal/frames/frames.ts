import { element } from '../page/dom.ts'
import { DASHBOARD } from '../routing/guards.ts'
import type { FrameName } from '../routing/route.ts'
import { brand } from './brand.ts'
import type { Frame, FrameContext } from './frame.ts'
import { helpLauncher } from './help-launcher.ts'
import { mainMenu, menuButton, settingsMenu } from './menus.ts'
import { preferencePickers } from './preference-pickers.ts'
import { skipLink } from './skip-link.ts'
import { userMenu } from './user-menu.ts'

function applicationHeader(context: FrameContext): HTMLElement {
  const home = element('a', { id: 'home', href: DASHBOARD, 'data-route': '' }, brand(context))
  return element('header', {}, skipLink(context), home, menuButton(context), userMenu(context))
}

export const FRAMES: Record<FrameName, Frame> = {
  account: ({ session }) => ({ footer: element('footer', {}, ...preferencePickers(session)) }),
  tutorial: (context) => ({ header: element('header', {}, brand(context), userMenu(context)) }),
  application: (context) => ({
    header: applicationHeader(context),
    sidebar: mainMenu(context),
    footer: helpLauncher(context),
  }),
  settings: (context) => ({
    header: applicationHeader(context),
    sidebar: mainMenu(context),
    menu: settingsMenu(context),
    footer: helpLauncher(context),
  }),
}
