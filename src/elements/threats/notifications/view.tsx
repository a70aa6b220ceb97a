import { useRef, type ReactElement } from 'react'
import { createNotifications } from '../../../core/threats/notifications/notifications.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Panel } from '../../ui/controls/panel.tsx'
import NotificationList from './list.tsx'

export default function Notifications(): ReactElement {
  const t = useTranslate()
  const list = useModel(createNotifications)
  const heading = useRef<HTMLSpanElement>(null)
  const title = (
    <span ref={heading} tabIndex={-1}>
      {t('Notifications')}
    </span>
  )
  return (
    <Panel title={title} description={t('One for each threat, whatever the period')}>
      <NotificationList list={list} heading={heading} />
    </Panel>
  )
}
