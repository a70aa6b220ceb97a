import { storeUser } from '../session/sign-in.ts'
import type { Session } from '../session/types.ts'
import type { User } from '../wire/user.ts'
import { createPendingPurchase } from './pending.ts'

/**
 * The server has taken the subscription with the sign-up. With no `token`, it links it once the
 * address is confirmed. Only the activation card signs the new user in.
 */
export function afterSignUp(session: Session, user: User, token: string | undefined): void {
  const { $purchase, keep } = session.shared(createPendingPurchase)
  const { subscription, asksFirst } = $purchase.get()
  if (!asksFirst) return keep({ finished: subscription })
  if (!token) return keep({ asksFirst, subscription, registered: user.company.uuid })
  keep({ finished: subscription })
  storeUser(session, user, token)
}
