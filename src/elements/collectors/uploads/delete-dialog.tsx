import { useState, type ReactElement } from 'react'
import { toApiError, type ApiError } from '../../../core/runtime/client/error.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { createErasurePreview, type Uploads } from '../../../core/collectors/uploads/uploads.ts'
import type { Upload, UploadErasure } from '../../../contract/api/uploads.ts'
import { ErasureSummary } from '../erasure/erasure-summary.tsx'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { ConfirmDialog } from '../../ui/controls/confirm-dialog.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'

interface DeleteDialogProps {
  upload: Upload
  uploads: Uploads
  onClose(): void
}

function erasesData({ kind, status, replaced_by }: Upload, preview: UploadErasure): boolean {
  if (status === 'failed' || replaced_by) return false
  return preview.events > 0 || (kind === 'indicators' && !preview.shared_with)
}

function consequenceOf(upload: Upload, preview: UploadErasure): Message {
  const name = preview.shared_with
  if (!erasesData(upload, preview)) {
    return name
      ? msg('{name} has the same content, so no data is erased.', { name })
      : msg('No data rests on this upload, so only its entry is removed.')
  }
  if (upload.kind === 'indicators') {
    return msg(
      'Its indicators are no longer matched or blocked, and their findings are erased unless another list covers them. This cannot be undone.',
    )
  }
  return name
    ? msg(
        'The events that {name} has too stay, with their findings. The rest is erased, and this cannot be undone. At most:',
        { name },
      )
    : msg('Everything that came from this file is removed with it. This cannot be undone.')
}

export function DeleteDialog({ upload, uploads, onClose }: DeleteDialogProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const preview = useModel(() => createErasurePreview(session, upload.id), [upload.id])
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: ApiError }>({})

  function confirm(): void {
    setState({ busy: true })
    uploads.remove(upload.id).then(onClose, (thrown) => setState({ error: toApiError(thrown) }))
  }

  return (
    <ConfirmDialog
      danger
      busy={busy}
      title={t('Delete {name}?', { name: upload.name })}
      confirmLabel={t('Delete')}
      onConfirm={confirm}
      onCancel={onClose}
    >
      <Stack>
        <Loaded loader={preview}>
          {(data) => (
            <>
              <p>{t(consequenceOf(upload, data))}</p>
              {erasesData(upload, data) && <ErasureSummary preview={data} />}
            </>
          )}
        </Loaded>
        {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
      </Stack>
    </ConfirmDialog>
  )
}
