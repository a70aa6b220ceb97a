import type { LoginProps } from './definition.ts'

export type ScreenName = LoginProps['view']

export interface ScreenProps {
  /** Announces a move to another screen, and makes it unless the host takes it over. */
  go: (screen: ScreenName) => void
  referrer: string
}
