import { useStore } from '@nanostores/react'
import type { ReactElement, RefObject } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import type { Notifications } from '../../../core/threats/notifications/notifications.ts'
import { mayWrite } from '../../../core/runtime/forms/permissions.ts'
import type { Notification } from '../../../contract/api/notifications.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKeptStore } from '../../runtime/kept.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { BellIcon } from '../../ui/icons/objects.tsx'
import { SilenceCard } from './silence-card.tsx'
import { ThreatCard } from './threat-card.tsx'

interface NotificationListProps {
  list: Notifications
  /** Takes the focus when the pressed button goes. */
  heading: RefObject<HTMLElement | null>
}

export default function NotificationList({ list, heading }: NotificationListProps): ReactElement {
  const t = useTranslate()
  useKeptStore('notifications shown', list.$shown)
  useKeptPage(list, 'notifications')
  const shown = useStore(list.$shown)
  const unread = useStore(list.unread.$state).data
  const error = useStore(list.$markError)
  const user = useStore(useSession().$user)
  const mayMark = mayWrite(user)
  const { open, dialog } = useDrillDown('notifications')

  /** The pressed button goes with its card, or is disabled, so the focus needs a place to stay. */
  function mark(read: boolean, ids?: string[]): void {
    if (shown === 'unread' || !ids) heading.current?.focus()
    void list.mark(read, ids)
  }

  function card(item: Notification): ReactElement {
    const onMark = mayMark ? (read: boolean): void => mark(read, [item.id]) : undefined
    if (item.kind === 'silence') return <SilenceCard key={item.id} silence={item} onMark={onMark} />
    const onOpen = (): void => {
      if (!item.read) onMark?.(true)
      open(`/incidents/${item.incident_id}`)
    }
    return (
      <ThreatCard key={item.id} threat={item} onMark={onMark} onOpen={onOpen} onDrillDown={open} />
    )
  }

  return (
    <>
      {user && (
        <Row justify="space-between">
          <Segmented
            label={t('Notifications shown')}
            value={shown}
            onChange={list.show}
            options={[
              { value: 'all', label: t('All notifications') },
              {
                value: 'unread',
                label: unread
                  ? t(plural(unread, { one: '# unread', other: '# unread' }))
                  : t('Unread'),
              },
            ]}
          />
          {mayMark && (
            <Button size="small" disabled={!unread} onClick={() => mark(true)}>
              {t('Mark all as read')}
            </Button>
          )}
        </Row>
      )}
      {error && (
        <Alert tone="danger">{typeof error.text === 'string' ? error.text : t(error.text)}</Alert>
      )}
      <Loaded loader={list}>
        {({ items, pagination }) => (
          <>
            <Stack gap={8} aria-live="polite" aria-relevant="additions">
              {items.map(card)}
              {items.length === 0 && (
                <EmptyState
                  icon={<BellIcon size={24} />}
                  title={shown === 'all' ? t('No notifications') : t('No unread notifications')}
                >
                  {t('When a machine contacts a threat, it appears here within seconds.')}
                </EmptyState>
              )}
            </Stack>
            <Pagination page={pagination.page} pages={pagination.pages} onChange={list.setPage} />
          </>
        )}
      </Loaded>
      {dialog}
    </>
  )
}
