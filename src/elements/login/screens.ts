import type { ComponentType } from 'react'
import { lazyView } from '../kit/base/lazy-view.ts'
import { PasswordScreen } from './password.tsx'
import type { ScreenName, ScreenProps } from './screen.ts'

type Screen = ComponentType<ScreenProps>

const files = import.meta.glob<{ default: Screen }>(
  './{sso,second-factor,backup-code,recover,reset-password,accept-invitation}.tsx',
)
const from = (file: string): Screen => lazyView(() => files[`./${file}.tsx`]!())

/** Each screen, with its path under the portal's `/account/`. */
export const SCREENS: Record<ScreenName, [path: string, Screen: Screen]> = {
  password: ['login', PasswordScreen],
  sso: ['login/sso', from('sso')],
  '2fa': ['login/2fa', from('second-factor')],
  'backup-code': ['login/backup-code', from('backup-code')],
  recover: ['recover', from('recover')],
  'reset-password': ['reset-password', from('reset-password')],
  'accept-invitation': ['accept-invitation', from('accept-invitation')],
  'sign-up': ['sign-up', lazyView(() => import('../sign-up/form.tsx'))],
  'sign-up-success': ['sign-up/success', lazyView(() => import('../sign-up/success.tsx'))],
}
