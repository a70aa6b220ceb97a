import { ApiError } from '../api/error.ts'
import { msg } from '../i18n/message.ts'
import { validateEmail, validateLoginPassword } from '../rules/validation.ts'
import { signIn } from '../session/sign-in.ts'
import type { Session } from '../session/types.ts'
import { createForm, type Form } from './form.ts'

const INCIDENTS_PROMO_FROM = Date.UTC(2021, 2, 1)

export type Promo = 'blind-spots' | 'incidents'

export function promoAt(now: number): Promo {
  return now < INCIDENTS_PROMO_FROM ? 'blind-spots' : 'incidents'
}

/** Where a sign-in leads. A referrer that a browser could read as another site is ignored. */
export function pathAfterLogin(referrer: string): string {
  return /^\/(?!\/)[^\\\s]*$/.test(referrer) ? referrer : '/dashboard'
}

/** Also reads the optional value `keep_login`. */
export function createPasswordLogin(session: Session): Form<'email' | 'password'> {
  const rules = { email: validateEmail, password: validateLoginPassword }
  return createForm(session, rules, async ({ email, password, keep_login }) => {
    const { outcome } = await signIn(session, { email, password, keepLogin: Boolean(keep_login) })
    if (outcome !== 'signed-in') {
      throw new ApiError('further_step', msg('This account cannot sign in with a password alone.'))
    }
  })
}
