import { computed, type ReadableAtom } from 'nanostores'
import { createLoader, type Loader } from '../loader/loader.ts'
import { signOut } from '../session/sign-in.ts'
import type { Session } from '../session/types.ts'
import { isCustomerManager, type SessionUser } from '../session/user.ts'
import { getCloudAccount, type CloudAccount } from '../wire/cloud-account.ts'
import { ALREADY_ASSOCIATED, linkPurchase, turnAwayManager } from './link.ts'
import { createPendingPurchase, type Purchase } from './pending.ts'

/** `settled`: nothing is left to do but show the company's `account`, if it has one. */
export type Step = 'signed-out' | 'question' | 'already-associated' | 'failed' | 'settled'

export interface Activation {
  $step: ReadableAtom<Step>
  account: Loader<CloudAccount | null>
  /** Takes a subscription from the host, unless this tab has already dealt with it. */
  offer(subscription: string): void
  associate(): Promise<number>
  /** Forgets the purchase. */
  dismiss(): void
  /** Signs out. The subscription stays, unless it is already associated. */
  switchAccount(): void
  dispose(): void
}

function stepOf(user: SessionUser | undefined, purchase: Purchase): Step {
  const { subscription, status = 0, notice, registered } = purchase
  if (!user || (subscription && isCustomerManager(user))) return 'signed-out'
  if (status === ALREADY_ASSOCIATED) return 'already-associated'
  if (status >= 400 || notice === 'purchase-failed') return 'failed'
  return subscription && registered !== user.company.uuid ? 'question' : 'settled'
}

/** With `asksFirst`, it also governs the session's sign-up and sign-in: see `Purchase`. */
export function createActivation(session: Session, asksFirst: boolean): Activation {
  const { $purchase, keep } = session.shared(createPendingPurchase)

  function follow(): void {
    const purchase = $purchase.get()
    if (!purchase.subscription) return
    if (asksFirst && !purchase.asksFirst) keep({ ...purchase, asksFirst })
    turnAwayManager(session)
  }
  const stops = [$purchase.listen(follow), session.$user.listen(follow)]
  // Later, so that making the model changes no store while a view is being drawn.
  queueMicrotask(follow)

  function dismiss(): void {
    const { subscription, finished } = $purchase.get()
    keep({ finished: subscription ?? finished })
  }

  return {
    $step: computed([session.$user, $purchase], stepOf),
    account: createLoader(session, {
      inputs: [computed($purchase, ({ finished }) => finished)],
      load: async ({ call }) => (await call(getCloudAccount)).cloud_account,
    }),
    offer(subscription) {
      const known = $purchase.get()
      if ([known.subscription, known.finished, ''].includes(subscription)) return
      keep({ subscription, asksFirst })
    },
    associate: () => linkPurchase(session),
    dismiss,
    switchAccount() {
      const { subscription, status } = $purchase.get()
      if (status === ALREADY_ASSOCIATED) dismiss()
      else keep({ subscription, asksFirst })
      void signOut(session)
    },
    dispose: () => stops.forEach((stop) => stop()),
  }
}
