import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { progressOf, type Transfer, type Uploads } from '../../core/uploads/uploads.ts'
import type { Upload } from '../../core/wire/uploads.ts'
import { useSession, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { ProgressBar } from '../kit/controls/progress-bar.tsx'
import { Text } from '../kit/controls/text.tsx'
import { ChartIcon } from '../kit/icons/objects.tsx'
import { outcomeOf, Rejections } from './outcome.tsx'

interface TransferStatusProps {
  uploads: Uploads
  transfer: Transfer
  onShow(upload: Upload): void
}

export function TransferStatus({ uploads, transfer, onShow }: TransferStatusProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const { data } = useStore(uploads.list.$state)
  const { name } = transfer

  if (transfer.status === 'sending') {
    const upload = data?.items.find(({ id }) => id === transfer.id)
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

  if (transfer.status === 'asking') {
    return (
      <Alert tone="warning" title={t('How are the dates in {name} written?', { name })}>
        <Stack gap={8}>
          <span>{transfer.upload.error}</span>
          <div css={{ display: 'flex', flexWrap: 'wrap', gap: 8 }}>
            <Button size="small" onClick={() => void uploads.chooseDateOrder('dmy')}>
              {t('Day first (31/12)')}
            </Button>
            <Button size="small" onClick={() => void uploads.chooseDateOrder('mdy')}>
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

  const { upload } = transfer
  if (upload.status === 'failed') {
    return (
      <Alert tone="danger" title={failure}>
        {session.translate(outcomeOf(upload))}
      </Alert>
    )
  }

  const doubtful = upload.duplicate_of || upload.result?.rejected
  const show = upload.result?.first_event_at && (
    <Button size="small" icon={<ChartIcon />} onClick={() => onShow(upload)}>
      {t('Show on the timeline')}
    </Button>
  )
  return (
    <Alert tone={doubtful ? 'warning' : 'success'} title={name} action={show}>
      {session.translate(outcomeOf(upload))}
      <Rejections result={upload.result} open />
    </Alert>
  )
}
