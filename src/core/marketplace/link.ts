import { atom, type WritableAtom } from 'nanostores'
import { toApiError } from '../api/error.ts'
import { signOut } from '../session/sign-in.ts'
import type { Session } from '../session/types.ts'
import { isCustomerManager } from '../session/user.ts'
import { linkSubscription } from '../wire/marketplace.ts'
import { createPendingPurchase } from './pending.ts'

export const LINKED = 204
export const ALREADY_ASSOCIATED = 422
/** Stands for a request that got no reply, so that it is never mistaken for "no status". */
const UNREACHABLE = 503

/** Whether a link is under way. Use it through `session.shared`. */
export function createLinking(): WritableAtom<boolean> {
  return atom(false)
}

/** Links the pending subscription, and records and returns the HTTP status. Never rejects. */
export async function linkPurchase(session: Session): Promise<number> {
  const { $purchase, keep } = session.shared(createPendingPurchase)
  const { subscription = '', asksFirst } = $purchase.get()
  const body = { company: { aws_subscription_uuid: subscription } }
  const $linking = session.shared(createLinking)
  $linking.set(true)
  const status = await session.call(linkSubscription, { body }).then(
    () => LINKED,
    (thrown: unknown) => {
      const error = toApiError(thrown)
      session.report(error)
      return error.status >= 400 ? error.status : UNREACHABLE
    },
  )
  // A newer purchase may have arrived meanwhile.
  if ($purchase.get().subscription === subscription) {
    keep(
      status === LINKED ? { finished: subscription, status } : { asksFirst, status, subscription },
    )
  }
  $linking.set(false)
  return status
}

/** Signs a customer manager out and says why. The subscription stays, for another account. */
export function turnAwayManager(session: Session): boolean {
  if (!isCustomerManager(session.$user.get())) return false
  const { $purchase, keep } = session.shared(createPendingPurchase)
  void signOut(session)
  keep({ ...$purchase.get(), signsIn: true, notice: 'customer-manager' })
  return true
}

export interface NextPlace {
  to: '/dashboard' | '/aws-confirmation' | '/account/login'
  state?: { status: string }
}

/** The step after a sign-in. Undefined when no subscription is pending. */
export async function linkAfterSignIn(session: Session): Promise<NextPlace | undefined> {
  const { $purchase, keep } = session.shared(createPendingPurchase)
  const { subscription, asksFirst, registered, notice } = $purchase.get()
  if (!subscription) {
    if (notice) keep({})
    return undefined
  }
  if (turnAwayManager(session)) return { to: '/account/login' }
  keep({ subscription, asksFirst, registered })
  if (asksFirst) return { to: '/aws-confirmation' }
  const status = await linkPurchase(session)
  if (status === LINKED) return { to: '/dashboard' }
  return { to: '/aws-confirmation', state: { status: String(status) } }
}
