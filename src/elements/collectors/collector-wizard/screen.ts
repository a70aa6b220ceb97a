import type { NavigationState } from '../../../core/collectors/wizard/navigation.ts'
import type { WizardView } from './definition.ts'

/** Why the wizard ends, if not simply to show the dashboard. */
export type Ending = 'log' | 'provider'

/** What the wizard gives to each of its screens. */
export interface ScreenProps {
  /** Whether this is the tutorial under /start. */
  firstRun: boolean
  prefix: '/start' | '/advance-tutorial'
  /** What was chosen on the way here. It outlasts a reload, and is empty after a direct link. */
  state: NavigationState
  go(view: WizardView, state?: NavigationState): void
  /** Returns to the screen before this one. */
  back(): void
  /** Ends the tutorial and announces the dashboard, or a provider's page. */
  leave(ending?: Ending): void
  leaving: boolean
}
