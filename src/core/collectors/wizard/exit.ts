import { atom, type ReadableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import { isVisiting } from '../../runtime/forms/permissions.ts'
import type { Session } from '../../runtime/session/types.ts'
import { hideTutorial } from '../../runtime/session/user-updates.ts'
import { createWizardNotes } from './notes.ts'

interface ExitState {
  leaving: boolean
  error?: ApiError
}

interface WizardExit {
  $state: ReadableAtom<ExitState>
  /** Ends the tutorial for this user. False if the server could not be told. */
  leave(): Promise<boolean>
}

export function createWizardExit(session: Session): WizardExit {
  const $state = atom<ExitState>({ leaving: false })

  async function leave(): Promise<boolean> {
    $state.set({ leaving: true })
    try {
      if (!isVisiting(session)) await hideTutorial(session)
      session.shared(createWizardNotes).clear()
      $state.set({ leaving: false })
      return true
    } catch (thrown) {
      const error = toApiError(thrown)
      $state.set({ leaving: false, error })
      session.report(error)
      return false
    }
  }

  return { $state, leave }
}
