import { useStore } from '@nanostores/react'
import { Suspense, useState, type ComponentType, type ReactElement } from 'react'
import { useNavigate, useSession } from '../kit/base/hooks.ts'
import { lazyView } from '../kit/base/lazy-view.ts'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import type { LoginProps } from './definition.ts'
import { AccountFrame } from './frame.tsx'
import { FocusHeadingContext } from './heading.tsx'
import { PasswordScreen } from './password.tsx'
import type { ScreenName, ScreenProps } from './screen.ts'
import { SignedIn } from './signed-in.tsx'

const SCREENS: Record<ScreenName, { path: string; Screen: ComponentType<ScreenProps> }> = {
  password: { path: '/account/login', Screen: PasswordScreen },
  'sign-up': { path: '/account/sign-up', Screen: lazyView(() => import('../sign-up/form.tsx')) },
  'sign-up-success': {
    path: '/account/sign-up/success',
    Screen: lazyView(() => import('../sign-up/success.tsx')),
  },
}

interface AccountScreensProps extends LoginProps {
  onView: (view: ScreenName) => void
  /** Screens that the element has brought along, to spare a round trip. */
  loaded?: Partial<Record<ScreenName, ComponentType<ScreenProps>>>
}

/** Every way in. Each account element can reach them all, so that alone it has no dead link. */
export function AccountScreens(props: AccountScreensProps): ReactElement {
  const { view, layout, referrer, onView, loaded } = props
  const user = useStore(useSession().$user)
  const navigate = useNavigate()
  const [wasUsed, setUsed] = useState(false)
  const Screen = loaded?.[view] ?? SCREENS[view].Screen

  function go(screen: ScreenName): void {
    if (navigate(SCREENS[screen].path)) onView(screen)
  }

  return (
    <AccountFrame layout={layout} onFocus={() => setUsed(true)}>
      <FocusHeadingContext.Provider value={wasUsed}>
        <Suspense fallback={<Skeleton height={320} />}>
          {user ? <SignedIn user={user} /> : <Screen go={go} referrer={referrer} />}
        </Suspense>
      </FocusHeadingContext.Provider>
    </AccountFrame>
  )
}
