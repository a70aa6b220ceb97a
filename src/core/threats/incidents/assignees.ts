import { listAssignees } from '../../../contract/api/incident-queue.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'

export type Assignees = Loader<{ me: string; assignees: string[] }>

export function createAssignees(session: Session): Assignees {
  return createLoader(session, { topics: ['users'], load: ({ call }) => call(listAssignees) })
}

/** An empty `assignee` is nobody. */
export function createAssignForm(
  session: Session,
  save: (assignee: string | null) => Promise<void>,
): SettingsForm<'assignee'> {
  return createSettingsForm(session, {
    rules: { assignee: null },
    save: ({ assignee }) => save(assignee || null),
  })
}
