import type { WizardView } from './definition.ts'

/** What the wizard gives to each of its screens. */
export interface ScreenProps {
  /** Whether this is the tutorial under /start. */
  firstRun: boolean
  go(view: WizardView): void
  /** Ends the tutorial and announces the dashboard. */
  leave(): void
  leaving: boolean
}
