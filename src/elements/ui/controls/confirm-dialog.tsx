import type { ReactElement, ReactNode } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { token } from '../theme/tokens.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'

interface ConfirmDialogProps {
  title: string
  confirmLabel: string
  cancelLabel?: string
  /** For what cannot be undone. */
  danger?: boolean
  busy?: boolean
  onConfirm: () => void
  onCancel: () => void
  /** What the host's Back button does, if not `onCancel`. */
  onBack?: () => void
  children?: ReactNode
}

/** Cancel comes first and so takes the focus: a stray Enter does no harm. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactElement {
  const { title, confirmLabel, cancelLabel, danger, busy, onConfirm, onCancel, children } = props
  const t = useTranslate()
  const actions = (
    <>
      <Button onClick={onCancel}>{cancelLabel ?? t('Cancel')}</Button>
      <Button variant={danger ? 'danger' : 'primary'} busy={busy} onClick={onConfirm}>
        {confirmLabel}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={onCancel} onBack={props.onBack} actions={actions}>
      {children && <div css={{ color: token.textMuted }}>{children}</div>}
    </Dialog>
  )
}
