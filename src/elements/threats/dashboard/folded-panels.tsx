import { useStore } from '@nanostores/react'
import { Suspense, useRef, type ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import type { PanelName } from '../../../core/threats/dashboard/panels.ts'
import { createNotifications } from '../../../core/threats/notifications/notifications.ts'
import { createReport } from '../../../core/threats/summary/report.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import UnmatchedNote from '../coverage/unmatched-note.tsx'
import { Rankings } from '../distributions/rankings.tsx'
import { columns } from '../distributions/styles.ts'

/* These panels list the threats of "Needs attention" again, so they show them only when asked. */

const NotificationList = lazyView(() => import('../notifications/list.tsx'))

interface FoldProps {
  startsOpen: boolean
}

function useFold(name: PanelName, title: string, startsOpen: boolean): [boolean, ReactElement] {
  const t = useTranslate()
  const [isOpen = startsOpen, setOpen] = useKept<boolean>(`panel ${name}`)
  const verb = isOpen ? t('Hide') : t('Show')
  return [
    isOpen,
    <Button
      size="small"
      aria-label={`${verb}: ${title}`}
      aria-expanded={isOpen}
      onClick={() => setOpen(!isOpen)}
    >
      {verb}
    </Button>,
  ]
}

export function RankingsPanel({ startsOpen }: FoldProps): ReactElement {
  const t = useTranslate()
  const title = t('Top machines and adversaries')
  const [isOpen, toggle] = useFold('rankings', title, startsOpen)
  const loader = useModel(createReport)
  const { open, dialog } = useDrillDown('folded panels')
  return (
    <Panel title={title} description={t('By their contacts in this period')} actions={toggle}>
      {/* The printed report always has them. */}
      <div css={!isOpen && { '@media screen': { display: 'none' } }}>
        <Loaded loader={loader}>
          {(report) => (
            <div css={columns}>
              <Rankings report={report} open={open} />
            </div>
          )}
        </Loaded>
        <UnmatchedNote />
      </div>
      {dialog}
    </Panel>
  )
}

export function NotificationsPanel({ startsOpen }: FoldProps): ReactElement {
  const t = useTranslate()
  const [isOpen, toggle] = useFold('notifications', t('Notifications'), startsOpen)
  const list = useModel(createNotifications)
  const unread = useStore(list.unread.$state).data
  const heading = useRef<HTMLSpanElement>(null)
  return (
    <Panel
      title={
        <span ref={heading} tabIndex={-1}>
          {t('Notifications')}
        </span>
      }
      description={
        unread && !isOpen
          ? t(plural(unread, { one: '# unread', other: '# unread' }))
          : t('One for each threat, whatever the period')
      }
      actions={toggle}
    >
      {isOpen && (
        <Suspense fallback={<Skeleton height={240} />}>
          <NotificationList list={list} heading={heading} />
        </Suspense>
      )}
    </Panel>
  )
}
