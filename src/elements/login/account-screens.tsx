import { useStore } from '@nanostores/react'
import { Suspense, useEffect, useState, type ComponentType, type ReactElement } from 'react'
import { createPendingCredentials, pathAfterLogin } from '../../core/account/login.ts'
import { signIn, type Credentials } from '../../core/session/sign-in.ts'
import { useNavigate, useSession } from '../kit/base/hooks.ts'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import type { LoginProps } from './definition.ts'
import { AccountFrame } from './frame.tsx'
import { FocusHeadingContext } from './heading.tsx'
import type { ScreenName, ScreenProps } from './screen.ts'
import { SCREENS } from './screens.ts'
import { SignedIn } from './signed-in.tsx'

interface AccountScreensProps extends Pick<LoginProps, 'view' | 'layout'> {
  referrer?: string
  returnUrl?: string
  onView: (view: ScreenName) => void
  /** Replaces what follows a sign-in: linking a pending subscription, and the move onwards. */
  onSignedIn?: () => void
  /** Screens that the element has brought along, to spare a round trip. */
  loaded?: Partial<Record<ScreenName, ComponentType<ScreenProps>>>
}

/** Every way in. Each account element can reach them all, so that alone it has no dead link. */
export function AccountScreens(props: AccountScreensProps): ReactElement {
  const { view, layout, referrer = '', returnUrl = '', onView, onSignedIn, loaded } = props
  const session = useSession()
  const user = useStore(session.$user)
  const $pending = session.shared(createPendingCredentials)
  const pending = useStore($pending)
  const navigate = useNavigate()
  const [wasUsed, setUsed] = useState(false)
  const asksForCode = view === '2fa' || view === 'backup-code'
  const isStranded = asksForCode && !pending && !user
  const Screen = loaded?.[view] ?? SCREENS[view][1]

  useEffect(() => {
    if (!asksForCode) $pending.set(undefined)
  }, [asksForCode, $pending])

  useEffect(() => {
    if (isStranded && navigate('/')) onView('password')
    // eslint-disable-next-line react-hooks/exhaustive-deps -- announced once, not on each render
  }, [isStranded])

  function go(screen: ScreenName): void {
    if (navigate(`/account/${SCREENS[screen][0]}`)) onView(screen)
  }

  function done(): void {
    $pending.set(undefined)
    if (asksForCode) onView('password')
    if (onSignedIn) return onSignedIn()
    navigate(pathAfterLogin(referrer))
  }

  async function attempt(credentials: Credentials): Promise<void> {
    const result = await signIn(session, credentials)
    if (result.outcome === 'signed-in') return done()
    if (result.outcome === 'redirect') return go('sso')
    $pending.set(credentials)
    go('2fa')
  }

  const waiting = <Skeleton height={320} />
  const screen = <Screen {...{ go, attempt, done, pending, referrer, returnUrl }} />
  return (
    <AccountFrame layout={layout} onFocus={() => setUsed(true)}>
      <FocusHeadingContext.Provider value={wasUsed}>
        <Suspense fallback={waiting}>
          {user ? <SignedIn user={user} /> : isStranded ? waiting : screen}
        </Suspense>
      </FocusHeadingContext.Provider>
    </AccountFrame>
  )
}
