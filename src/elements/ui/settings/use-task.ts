import { useStore } from '@nanostores/react'
import { createAction } from '../../../core/runtime/forms/action.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'

interface Task {
  busy: boolean
  failure?: string
  run(work: () => Promise<unknown>): void
}

/** For a button that acts without asking: whether it is at work, and why it failed. */
export function useTask(): Task {
  const t = useTranslate()
  const action = useModel((session) =>
    createAction(session, (work: () => Promise<unknown>) => work()),
  )
  const { busy, error } = useStore(action.$state)
  return { busy, failure: error && t(error.text), run: (work) => void action.run(work) }
}
