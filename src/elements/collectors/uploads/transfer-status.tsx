import { useStore } from '@nanostores/react'
import { Suspense, type ReactElement } from 'react'
import type { Transfer } from '../../../core/collectors/uploads/transfers.ts'
import { MAX_PERIOD_DAYS } from '../../../core/format/periods.ts'
import {
  outlastsTimeline,
  progressOf,
  type Uploads,
} from '../../../core/collectors/uploads/uploads.ts'
import type { Upload } from '../../../contract/api/uploads.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { ProgressBar } from '../../ui/controls/progress-bar.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ChartIcon } from '../../ui/icons/objects.tsx'
import { IncidentsButton } from './incidents-button.tsx'
import { isUnchecked, outcomeOf } from './outcome.ts'
import { UnreadLines } from './unread-lines.tsx'

const ColumnsForm = lazyView(() => import('./columns-form.tsx'))

interface TransferStatusProps {
  uploads: Uploads
  transfer: Transfer
  onShow(upload: Upload): void
  onOpen(path: string): void
}

export function TransferStatus({
  uploads,
  transfer,
  onShow,
  onOpen,
}: TransferStatusProps): ReactElement | null {
  const t = useTranslate()
  const session = useSession()
  const { data } = useStore(uploads.list.$state)
  const { name } = transfer

  const listed = data?.items.find(({ id }) => id === transfer.id)

  if (transfer.status === 'waiting') {
    return (
      <Text small muted>
        {t('{name} is waiting to be sent', { name })}
      </Text>
    )
  }

  if (transfer.status === 'sending') {
    const upload = listed
    const label =
      upload?.status === 'reading'
        ? t('Reading {name}…', { name })
        : t('Uploading {name}…', { name })
    return (
      <Stack gap={8}>
        <Text small role="status">
          {label}
        </Text>
        <ProgressBar
          label={label}
          value={upload?.bytes_received ? progressOf(upload) : undefined}
        />
      </Stack>
    )
  }

  if (transfer.status === 'asking' && transfer.question) {
    return (
      <Suspense>
        <ColumnsForm
          name={name}
          question={transfer.question}
          onConfirm={(columns) => void uploads.chooseColumns(transfer, columns)}
          onCancel={() => uploads.dismiss(transfer)}
        />
      </Suspense>
    )
  }

  if (transfer.status === 'asking') {
    return (
      <Alert tone="warning" title={t('How are the dates in {name} written?', { name })}>
        <Stack gap={8}>
          <span>{transfer.upload.error}</span>
          <div css={{ display: 'flex', flexWrap: 'wrap', gap: 8 }}>
            <Button size="small" onClick={() => void uploads.chooseDateOrder(transfer, 'dmy')}>
              {t('Day first (31/12)')}
            </Button>
            <Button size="small" onClick={() => void uploads.chooseDateOrder(transfer, 'mdy')}>
              {t('Month first (12/31)')}
            </Button>
          </div>
        </Stack>
      </Alert>
    )
  }

  const failure = t('{name} was not added', { name })
  if (transfer.status === 'refused') {
    return (
      <Alert tone="danger" title={failure}>
        {session.translate(transfer.error.text)}
      </Alert>
    )
  }

  // The list's figures are kept current, and those of the reply are not.
  const upload = listed?.status === 'done' ? listed : transfer.upload
  if (upload.status === 'failed') {
    return (
      <Alert tone="danger" title={failure}>
        {session.translate(outcomeOf(upload))}
      </Alert>
    )
  }

  if (!listed && data && data.pagination.page > 1) return null

  const { duplicate_of, result } = upload
  const needsLook = duplicate_of || result?.rejected || result?.incidents || isUnchecked(result)
  return (
    <Alert tone={needsLook ? 'warning' : 'success'} title={name}>
      {session.translate(outcomeOf(upload))}
      <UnreadLines result={upload.result} open />
      {upload.result?.first_event_at && (
        <div css={{ display: 'flex', flexWrap: 'wrap', gap: 8, marginTop: 8 }}>
          <IncidentsButton upload={upload} onOpen={onOpen} />
          <Button size="small" icon={<ChartIcon />} onClick={() => onShow(upload)}>
            {t('Show on the timeline')}
          </Button>
          {outlastsTimeline(upload) &&
            t('The timeline has room for only its last {days} days.', { days: MAX_PERIOD_DAYS })}
        </div>
      )}
    </Alert>
  )
}
