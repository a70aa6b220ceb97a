import type { ElementDefinition } from '../kit/base/definition.ts'

export interface LoginProps {
  /** The screen that is shown. The element changes it as the person moves on. */
  view: 'password' | 'sign-up' | 'sign-up-success'
  /** `split` has the promo panel beside the card, where there is room; `card` is the card alone. */
  layout: 'split' | 'card'
  /** The local path that `sonde-navigate` names after a sign-in, in place of `/dashboard`. */
  referrer: string
}

export const definition: ElementDefinition<LoginProps> = {
  tag: 'sonde-login',
  attributes: {
    view: ['password', 'sign-up', 'sign-up-success'],
    layout: ['split', 'card'],
    referrer: '',
  },
  needsSession: true,
  view: () => import('./view.tsx'),
}
