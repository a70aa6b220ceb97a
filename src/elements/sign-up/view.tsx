import type { ReactElement } from 'react'
import { useAttribute } from '../kit/base/hooks.ts'
import { AccountScreens } from '../login/account-screens.tsx'
import type { ScreenName } from '../login/screen.ts'
import type { SignUpProps } from './definition.ts'
import SignUpForm from './form.tsx'
import SignUpSuccess from './success.tsx'

type View = SignUpProps['view']

const SCREEN_OF: Record<View, ScreenName> = {
  form: 'sign-up',
  success: 'sign-up-success',
  login: 'password',
}

const VIEW_OF: Record<ScreenName, View> = {
  'sign-up': 'form',
  'sign-up-success': 'success',
  password: 'login',
}

export default function SignUpView(props: SignUpProps): ReactElement {
  const [view, setView] = useAttribute('view', props.view)
  return (
    <AccountScreens
      view={SCREEN_OF[view]}
      layout={props.layout}
      referrer=""
      loaded={{ 'sign-up': SignUpForm, 'sign-up-success': SignUpSuccess }}
      onView={(screen) => setView(VIEW_OF[screen])}
    />
  )
}
