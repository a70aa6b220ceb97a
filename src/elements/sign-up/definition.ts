import type { ElementDefinition } from '../kit/base/definition.ts'

export interface SignUpProps {
  /** The screen that is shown. The element changes it as the person moves on. */
  view: 'form' | 'success' | 'login'
  /** `split` has the promo panel beside the card, where there is room; `card` is the card alone. */
  layout: 'split' | 'card'
}

export const definition: ElementDefinition<SignUpProps> = {
  tag: 'sonde-sign-up',
  attributes: { view: ['form', 'success', 'login'], layout: ['split', 'card'] },
  needsSession: true,
  view: () => import('./view.tsx'),
}
