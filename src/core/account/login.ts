import { atom, type WritableAtom } from 'nanostores'
import { validateEmail, validateLoginPassword } from '../rules/validation.ts'
import type { Credentials } from '../session/sign-in.ts'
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

/** The credentials that wait for a second factor, in memory only. Get it with `session.shared`. */
export function createPendingCredentials(): WritableAtom<Credentials | undefined> {
  return atom()
}

/** Also reads the optional value `keep_login`. */
export function createPasswordLogin(
  session: Session,
  attempt: (credentials: Credentials) => Promise<void>,
): Form<'email' | 'password'> {
  const rules = { email: validateEmail, password: validateLoginPassword }
  return createForm(session, rules, ({ email, password, keep_login }) =>
    attempt({ email, password, keepLogin: Boolean(keep_login) }),
  )
}
