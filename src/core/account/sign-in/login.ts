import { atom, type WritableAtom } from 'nanostores'
import type { SignInReply } from '../../../contract/api/sign-in.ts'
import { validateEmail, validateLoginPassword } from '../../../contract/rules/login-validation.ts'
import { signIn, type Credentials, type SignInOutcome } from '../../runtime/session/sign-in.ts'
import type { Session } from '../../runtime/session/types.ts'
import type { SessionUser } from '../../runtime/session/user.ts'
import { createForm, type Form } from '../../runtime/forms/form.ts'

const INCIDENTS_PROMO_FROM = Date.UTC(2021, 2, 1)

/** The storage key that tells the login that this browser has made or used a passkey here. */
export const PASSKEY_USED = 'sonde.passkey'

type Promo = 'blind-spots' | 'incidents'

export function promoAt(now: number): Promo {
  return now < INCIDENTS_PROMO_FROM ? 'blind-spots' : 'incidents'
}

/** Where a sign-in leads. A referrer that a browser could read as another site is ignored. */
export function pathAfterLogin(referrer: string): string {
  return /^\/(?!\/)[^\\\s]*$/.test(referrer) ? referrer : '/dashboard'
}

type Pending = Credentials & Pick<SignInReply, 'needs'>

/** The credentials that wait for a second factor, in memory only. Get it with `session.shared`. */
export function createPendingCredentials(): WritableAtom<Pending | undefined> {
  return atom()
}

type LoginStep =
  | Exclude<SignInOutcome, { outcome: 'signed-in' }>
  /** `to` is the portal path that comes next. */
  | { outcome: 'signed-in'; to: string; state?: { status: string } }

/** One try at signing in, and where it leads. Rejects with an `ApiError`. */
export async function attemptLogin(
  session: Session,
  credentials: Credentials,
  {
    referrer = '',
    linksSubscription = true,
  }: { referrer?: string; linksSubscription?: boolean } = {},
): Promise<LoginStep> {
  const links = linksSubscription && session.$link.get().aws_subscription
  session.updateLink({
    so: undefined,
    confirmation_token: undefined,
    ended: undefined,
    aws_status: undefined,
    aws_link_status: undefined,
  })
  const admit = async (user: SessionUser): Promise<void> =>
    (await import('./login-subscription.ts')).linkAtSignIn(session, user)
  const result = await signIn(session, credentials, links ? { admit } : {})
  const waits = result.outcome === 'second-factor'
  session
    .shared(createPendingCredentials)
    .set(waits ? { ...credentials, needs: result.needs } : undefined)
  if (result.outcome !== 'signed-in') return result
  const status = session.$link.get().aws_link_status
  if (status) return { outcome: 'signed-in', to: '/aws-confirmation', state: { status } }
  return { outcome: 'signed-in', to: pathAfterLogin(links ? '' : referrer) }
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
