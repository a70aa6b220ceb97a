import { useStore } from '@nanostores/react'
import { useEffect, useState, type ReactElement } from 'react'
import { createActivation } from '../../core/marketplace/activation.ts'
import { useModel, useSession } from '../kit/base/hooks.ts'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import { AccountScreens } from '../login/account-screens.tsx'
import { AccountFrame } from '../login/frame.tsx'
import { FocusHeadingContext } from '../login/heading.tsx'
import { Confirmation } from './confirmation.tsx'
import type { ActivationCardProps } from './definition.ts'
import PurchaseNotice from './notice.tsx'
import MarketplacePromo from './promo.tsx'
import { Subscribe } from './subscribe.tsx'
import { usePurchase } from './use-purchase.ts'
import { useScreen } from './use-screen.ts'

export default function ActivationCardView(props: ActivationCardProps): ReactElement {
  const { view, layout, returnUrl, subscription } = props
  const isWhole = view === 'activation'
  const activation = useModel((session) => createActivation(session, isWhole), [isWhole])
  const step = useStore(activation.$step)
  const isChecking = useStore(useSession().$status) === 'checking'
  const { notice } = usePurchase()
  const [screen, setScreen] = useScreen(isWhole)
  const [wasUsed, setUsed] = useState(false)

  useEffect(() => activation.offer(subscription), [activation, subscription])

  function content(): ReactElement {
    if (isChecking) return <Skeleton height={240} />
    if (step !== 'signed-out') {
      const onLogin = (): void => setScreen('password')
      return <Confirmation key={step} {...{ activation, step, isWhole, onLogin }} />
    }
    return (
      <>
        <PurchaseNotice notice={notice} />
        <Subscribe onSignIn={() => setScreen('password')} />
      </>
    )
  }

  const promo = <MarketplacePromo />
  const showsAccountScreens = step === 'signed-out' && !isChecking && screen
  return (
    <div css={{ display: 'contents' }} onFocus={() => setUsed(true)}>
      {showsAccountScreens ? (
        <AccountScreens
          {...{ layout, returnUrl, promo }}
          view={screen}
          onView={setScreen}
          onSignedIn={() => setScreen('password')}
        />
      ) : (
        <AccountFrame {...{ layout, promo }} onFocus={() => setUsed(true)}>
          <FocusHeadingContext.Provider value={wasUsed}>{content()}</FocusHeadingContext.Provider>
        </AccountFrame>
      )}
    </div>
  )
}
