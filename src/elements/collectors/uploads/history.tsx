import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import { Suspense, useState, type ReactElement } from 'react'
import { createNow } from '../../../core/runtime/loader/now.ts'
import { formatBytes } from '../../../core/format/number-formats.ts'
import { formatRelativeTime } from '../../../core/format/time-formats.ts'
import { mayAdminister } from '../../../core/runtime/forms/permissions.ts'
import type { Uploads } from '../../../core/collectors/uploads/uploads.ts'
import { createSiteChoices } from '../../../core/threats/machines/site-choices.ts'
import type { Upload } from '../../../contract/api/uploads.ts'
import { useLanguage, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { TrashIcon } from '../../ui/icons/actions.tsx'
import { ChartIcon, GlobeIcon } from '../../ui/icons/objects.tsx'
import { token } from '../../ui/theme/tokens.ts'
import { DeleteDialog } from './delete-dialog.tsx'
import { IncidentsButton } from './incidents-button.tsx'
import { outcomeOf } from './outcome.ts'
import { UnreadLines } from './unread-lines.tsx'

const MoveDialog = lazyView(() => import('./move-dialog.tsx'))

interface EntryProps {
  upload: Upload
  /** It stopped at a question, and the page no longer has its file. */
  isUnanswered: boolean
  uploads: Uploads
  onShow(upload: Upload): void
  onOpen(path: string): void
}

const entry = css`
  display: flex;
  align-items: start;
  gap: 4px;
  padding: 12px 0;
  border-top: 1px solid ${token.border};
  overflow-wrap: anywhere;
`

export function HistoryEntry(props: EntryProps): ReactElement {
  const { upload, isUnanswered, uploads, onShow, onOpen } = props
  const t = useTranslate()
  const session = useSession()
  const language = useLanguage()
  const now = useStore(session.shared(createNow))
  const canChange = mayAdminister(useStore(session.$user))
  const [deleting, setDeleting] = useState(false)
  const [moving, setMoving] = useOpened(`site of ${upload.id}`)
  const { data: sites = [] } = useStore(session.shared(createSiteChoices).$state)
  const hasSite = upload.kind === 'log' && upload.status === 'done'
  const showsSite = hasSite && sites.filter(({ sample }) => !sample).length > 1
  const { name } = upload
  const facts = [
    upload.kind === 'log' ? t('Log') : t('Indicator list'),
    showsSite && upload.site_name,
    formatBytes(upload.size, language),
    t(formatRelativeTime(Date.parse(upload.created_at), now)),
  ]
  const showLabel = t('Show the period of {name}', { name })
  const moveLabel = t('Move {name} to another site', { name })
  const deleteLabel = t('Delete {name}', { name })
  return (
    <li part="upload" css={entry}>
      <Stack gap={0} css={{ flex: 1 }}>
        <strong>{name}</strong>
        <Text small style={upload.status === 'failed' ? { color: token.danger } : undefined}>
          {session.translate(outcomeOf(upload))}
        </Text>
        {isUnanswered && <Text small>{t('Choose the file again to finish this upload.')}</Text>}
        <Text small muted>
          {facts.filter(Boolean).join(' · ')}
        </Text>
        <UnreadLines result={upload.result} />
        <IncidentsButton
          upload={upload}
          onOpen={onOpen}
          css={{ justifySelf: 'start', alignSelf: 'start', marginTop: 6 }}
        />
      </Stack>
      {upload.result?.first_event_at && (
        <Button
          variant="ghost"
          size="small"
          icon={<ChartIcon />}
          aria-label={showLabel}
          title={showLabel}
          onClick={() => onShow(upload)}
        />
      )}
      {canChange && showsSite && (
        <Button
          variant="ghost"
          size="small"
          icon={<GlobeIcon />}
          aria-label={moveLabel}
          title={moveLabel}
          aria-haspopup="dialog"
          onClick={() => setMoving(true)}
        />
      )}
      {canChange && (
        <Button
          variant="ghost"
          size="small"
          icon={<TrashIcon />}
          aria-label={deleteLabel}
          title={deleteLabel}
          onClick={() => setDeleting(true)}
        />
      )}
      {moving && (
        <Suspense>
          <MoveDialog upload={upload} uploads={uploads} onClose={() => setMoving(false)} />
        </Suspense>
      )}
      {deleting && (
        <DeleteDialog upload={upload} uploads={uploads} onClose={() => setDeleting(false)} />
      )}
    </li>
  )
}
