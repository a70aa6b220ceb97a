import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import { createAction } from '../../../core/runtime/forms/action.ts'
import { useModel, useSession } from '../../runtime/hooks.ts'
import { Alert } from '../controls/alert.tsx'
import { ConfirmDialog } from '../controls/confirm-dialog.tsx'
import { Stack } from '../controls/layout.tsx'

interface ActionDialogProps {
  title: string
  confirmLabel: string
  danger?: boolean
  /** If it rejects, the dialog stays open and says why. */
  perform(): Promise<unknown>
  /** Forgets what was typed in it, on Cancel but not on Back. */
  onDiscard?(): void
  onClose(): void
  children: ReactNode
}

/** Asks before a change, makes it, and closes. */
export function ActionDialog(props: ActionDialogProps): ReactElement {
  const { perform, onDiscard, onClose, children, ...dialog } = props
  const session = useSession()
  const action = useModel(() => createAction(session, (change: typeof perform) => change()))
  const { busy, error } = useStore(action.$state)

  async function confirm(): Promise<void> {
    if (await action.run(perform)) onClose()
  }

  function cancel(): void {
    onDiscard?.()
    onClose()
  }

  return (
    <ConfirmDialog
      {...dialog}
      busy={busy}
      onConfirm={() => void confirm()}
      onCancel={cancel}
      onBack={onClose}
    >
      <Stack>
        {children}
        {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
      </Stack>
    </ConfirmDialog>
  )
}
