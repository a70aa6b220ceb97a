import { useStore } from '@nanostores/react'
import { useLayoutEffect, useRef, type ReactElement } from 'react'
import { mayAdminister, mayWrite } from '../../../core/runtime/forms/permissions.ts'
import type { Transfer } from '../../../core/collectors/uploads/transfers.ts'
import { createUploads } from '../../../core/collectors/uploads/uploads.ts'
import type { Upload } from '../../../contract/api/uploads.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { HistoryEntry } from './history.tsx'
import { TransferStatus } from './transfer-status.tsx'
import { UploadForm } from './upload-form.tsx'
import { useUnanswered } from './use-unanswered.ts'

interface UploadsPanelProps {
  /** The session's period has been set to that of a log. */
  onPeriodShown?(): void
  /** Other panels lie above it. When a first log brings them, the picker is kept in view. */
  isPushedDown?: boolean
}

function bringsEvents(transfer: Transfer): boolean {
  if (transfer.status === 'sending') return true
  return transfer.status === 'finished' && Boolean(transfer.upload.result?.events)
}

export default function UploadsPanel({
  onPeriodShown,
  isPushedDown,
}: UploadsPanelProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const uploads = session.shared(createUploads)
  const transfers = useStore(uploads.$transfers)
  const unanswered = useUnanswered(transfers)
  useKeptPage(uploads.list, 'uploads')
  const signedIn = useStore(session.$status) === 'signed-in'
  const user = useStore(session.$user)
  const canUpload = mayWrite(user)
  const { open, dialog } = useDrillDown('uploads')
  const purpose = mayAdminister(user)
    ? t('Check a log, or add your own threat indicators')
    : t('Check a log for contacts with threats')

  const form = useRef<HTMLDivElement>(null)
  const wasPushedDown = useRef(isPushedDown)
  useLayoutEffect(() => {
    if (isPushedDown && !wasPushedDown.current && uploads.$transfers.get().some(bringsEvents)) {
      form.current?.scrollIntoView({ block: 'center' })
    }
    wasPushedDown.current = isPushedDown
  }, [isPushedDown, uploads])

  function show(upload: Upload): void {
    uploads.showPeriodOf(upload)
    onPeriodShown?.()
  }

  return (
    <Panel
      title={t('Uploads')}
      description={
        signedIn && !canUpload ? t('This session can look but not make changes') : purpose
      }
    >
      {signedIn && canUpload && (
        <div ref={form}>
          <UploadForm uploads={uploads} />
        </div>
      )}
      {transfers.map((transfer) => (
        <TransferStatus
          key={transfer.key}
          uploads={uploads}
          transfer={transfer}
          onShow={show}
          onOpen={open}
        />
      ))}
      <Loaded loader={uploads.list}>
        {({ items, pagination }) =>
          items.length > 0 && (
            <Stack gap={8}>
              <h3>{t('Uploaded files')}</h3>
              <ul aria-label={t('Uploaded files')} css={{ padding: 0 }}>
                {items.map((upload) => (
                  <HistoryEntry
                    key={upload.id}
                    upload={upload}
                    isUnanswered={unanswered.includes(upload.id)}
                    uploads={uploads}
                    onShow={show}
                    onOpen={open}
                  />
                ))}
              </ul>
              <Pagination
                page={pagination.page}
                pages={pagination.pages}
                onChange={uploads.list.setPage}
              />
            </Stack>
          )
        }
      </Loaded>
      {dialog}
    </Panel>
  )
}
