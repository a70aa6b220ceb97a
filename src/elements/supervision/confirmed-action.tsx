import { useState, type ReactElement } from 'react'
import { Button, type ButtonProps } from '../kit/controls/button.tsx'
import { ActionDialog } from '../kit/settings/action-dialog.tsx'

interface ConfirmedActionProps extends ButtonProps {
  question: string
  consequence: string
  danger?: boolean
  act(): Promise<unknown>
  children: string
}

/** A button that asks before it acts. */
export function ConfirmedAction(props: ConfirmedActionProps): ReactElement {
  const { question, consequence, danger, act, ...button } = props
  const [asking, setAsking] = useState(false)
  return (
    <>
      <Button size="small" {...button} onClick={() => setAsking(true)} />
      {asking && (
        <ActionDialog
          danger={danger}
          title={question}
          confirmLabel={button.children}
          perform={act}
          onClose={() => setAsking(false)}
        >
          {consequence}
        </ActionDialog>
      )}
    </>
  )
}
