import { useState, type ReactElement } from 'react'
import { toApiError, type ApiError } from '../../core/api/error.ts'
import { useSession } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button, type ButtonProps } from '../kit/controls/button.tsx'
import { ConfirmDialog } from '../kit/controls/confirm-dialog.tsx'
import { Stack } from '../kit/controls/layout.tsx'

interface ConfirmedActionProps extends ButtonProps {
  question: string
  consequence: string
  danger?: boolean
  act(): Promise<unknown>
  children: string
}

interface Attempt {
  busy?: boolean
  error?: ApiError
}

/** A button that asks first, and keeps its dialog open to say why the action failed. */
export function ConfirmedAction(props: ConfirmedActionProps): ReactElement {
  const { question, consequence, danger, act, ...button } = props
  const session = useSession()
  const [attempt, setAttempt] = useState<Attempt>()
  const close = (): void => setAttempt(undefined)

  function confirm(): void {
    setAttempt({ busy: true })
    act().then(close, (thrown) => setAttempt({ error: toApiError(thrown) }))
  }

  return (
    <>
      <Button size="small" {...button} onClick={() => setAttempt({})} />
      {attempt && (
        <ConfirmDialog
          danger={danger}
          busy={attempt.busy}
          title={question}
          confirmLabel={button.children}
          onConfirm={confirm}
          onCancel={close}
        >
          <Stack>
            {consequence}
            {attempt.error && <Alert tone="danger">{session.translate(attempt.error.text)}</Alert>}
          </Stack>
        </ConfirmDialog>
      )}
    </>
  )
}
