import type { Session } from '../session/types.ts'
import { turnAwayManager } from './link.ts'
import { createPendingPurchase, type Purchase } from './pending.ts'

/** The query parameters with which the server ends a purchase. */
export interface Arrival {
  aws_status?: string | null
  aws_subscription?: string | null
}

export function purchaseOf({ aws_status, aws_subscription }: Arrival): Purchase | undefined {
  if (aws_status === 'successful' && aws_subscription) return { subscription: aws_subscription }
  return aws_status ? { notice: 'purchase-failed' } : undefined
}

/** Keeps the purchase, and says where /account/aws-login leads. Call it once the check is over. */
export function enterFromMarketplace(
  session: Session,
  arrival: Arrival,
): '/aws-confirmation' | '/account/login' {
  const purchase = purchaseOf(arrival)
  if (purchase) session.shared(createPendingPurchase).keep(purchase)
  if (!session.$user.get() || turnAwayManager(session)) return '/account/login'
  return '/aws-confirmation'
}
