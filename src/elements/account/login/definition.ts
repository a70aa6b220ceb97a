import type { ElementDefinition } from '../../runtime/definition.ts'

export interface LoginProps {
  /** The screen that is shown. The element changes it as the person moves on. */
  view:
    | 'password'
    | 'sso'
    | '2fa'
    | 'backup-code'
    | 'recover'
    | 'reset-password'
    | 'accept-invitation'
    | 'sign-up'
    | 'sign-up-success'
  /** `split` has the promo panel beside the card, where there is room; `card` is the card alone. */
  layout: 'split' | 'card'
  /** The local path that `sonde-navigate` names after a sign-in, or else `/dashboard`. */
  referrer: string
  /** The page that single sign-on and mailed links come back to. It calls `consumeUrl`. */
  returnUrl: string
}

/**
 * Signs a person in by password, passkey or single sign-on, with second factor, recovery and invitations.
 *
 * @slot logo - Replaces the operator's logo on the card.
 * @slot promo - Replaces the content of the panel beside the card.
 */
export const definition: ElementDefinition<LoginProps> = {
  tag: 'sonde-login',
  attributes: {
    view: [
      'password',
      'sso',
      '2fa',
      'backup-code',
      'recover',
      'reset-password',
      'accept-invitation',
      'sign-up',
      'sign-up-success',
    ],
    layout: ['split', 'card'],
    referrer: '',
    returnUrl: '',
  },
  needsSession: true,
  view: () => import('./view.tsx'),
}
