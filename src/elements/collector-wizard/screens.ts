import type { ComponentType } from 'react'
import { lazyView } from '../kit/base/lazy-view.ts'
import type { WizardView } from './definition.ts'
import type { ScreenProps } from './screen.ts'
import { Welcome } from './welcome.tsx'

type Screen = ComponentType<ScreenProps>

/** Each is shown at its file's name, under both prefixes. */
const flows = import.meta.glob<{ default: Screen }>('./flows/*.tsx')

/** By the path after the prefix. */
const SCREENS = new Map<string, Screen>([
  [
    '/gateways',
    lazyView(() => import('./gateway-flow.tsx').then((flow) => ({ default: flow.GatewayFlow }))),
  ],
  ...Object.entries(flows).map(
    ([file, load]) => [file.slice('./flows'.length, -'.tsx'.length), lazyView(load)] as const,
  ),
])

export function screenAt(view: WizardView): Screen {
  return SCREENS.get(view.replace(/^\/[^/]+/, '')) ?? Welcome
}
