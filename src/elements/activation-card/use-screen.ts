import { useStore } from '@nanostores/react'
import { useState } from 'react'
import { createPendingPurchase } from '../../core/marketplace/pending.ts'
import { useSession } from '../kit/base/hooks.ts'
import type { ScreenName } from '../login/screen.ts'
import { usePurchase } from './use-purchase.ts'

/** The account screen that a signed-out person sees. With none, they have yet to subscribe. */
export function useScreen(
  isWhole: boolean,
): [ScreenName | undefined, (screen: ScreenName) => void] {
  const session = useSession()
  const link = useStore(session.$link)
  const { subscription, registered, signsIn } = usePurchase()
  const [chosen, setChosen] = useState<ScreenName>()

  function screenOfLink(): ScreenName | undefined {
    if (link.reset_password_token) return 'reset-password'
    if (link.invitation_token) return 'accept-invitation'
    return link.confirmation_token || link.so ? 'password' : undefined
  }

  function firstScreen(): ScreenName | undefined {
    if (!isWhole || (subscription && signsIn)) return 'password'
    if (!subscription) return undefined
    return registered ? 'sign-up-success' : 'sign-up'
  }

  function choose(screen: ScreenName): void {
    setChosen(screen)
    const { $purchase, keep } = session.shared(createPendingPurchase)
    const purchase = $purchase.get()
    if (purchase.subscription) keep({ ...purchase, signsIn: !screen.startsWith('sign-up') })
  }

  // A screen that spends its link's token stays, to show what came of it.
  const linked = screenOfLink()
  if (linked && !chosen) setChosen(linked)
  return [chosen ?? firstScreen(), choose]
}
