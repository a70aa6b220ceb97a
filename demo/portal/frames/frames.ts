import { element } from '../dom.ts'
import { DASHBOARD } from '../guards.ts'
import { brand } from './brand.ts'
import type { Frame } from './frame.ts'
import { navigation } from './navigation.ts'
import { preferencePickers } from './preference-pickers.ts'
import { userMenu } from './user-menu.ts'

export const FRAMES = {
  account: ({ session }) => ({ footer: element('footer', {}, ...preferencePickers(session)) }),
  tutorial: (context) => ({ header: element('header', {}, brand(context), userMenu(context)) }),
  application: (context) => ({
    header: element(
      'header',
      {},
      element('a', { href: DASHBOARD, 'data-route': '' }, brand(context)),
      navigation(context),
      userMenu(context),
    ),
  }),
} satisfies Record<string, Frame>

export type FrameName = keyof typeof FRAMES
