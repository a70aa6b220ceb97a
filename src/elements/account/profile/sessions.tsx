import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createNow } from '../../../core/runtime/loader/now.ts'
import { formatRelativeTime } from '../../../core/format/time-formats.ts'
import { describeDevice } from '../../../core/settings/device.ts'
import { createActiveSessions } from '../../../core/settings/profile.ts'
import type { ActiveSession } from '../../../contract/api/own-account.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { ActionButton } from '../../ui/settings/action-button.tsx'
import { PagedTable } from '../../ui/settings/paged-table.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'

export function Sessions(): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const moment = useMoment('short')
  const now = useStore(session.shared(createNow))
  const sessions = useModel(createActiveSessions)
  const count = useStore(sessions.list.$state).data?.pagination.count ?? 0
  const deviceOf = (row: ActiveSession): string => session.translate(describeDevice(row.user_agent))

  function action(row: ActiveSession): ReactElement {
    if (row.current) return <Badge tone="success">{t('This session')}</Badge>
    const device = deviceOf(row)
    return (
      <ActionButton
        button={{ 'aria-label': t('Sign out {device}', { device }) }}
        title={t('Sign out {device}?', { device })}
        confirmLabel={t('Sign out')}
        perform={() => sessions.end(row.jti)}
      >
        {t('If you do not recognise this session, change your password too.')}
      </ActionButton>
    )
  }

  const columns: Column<ActiveSession>[] = [
    { header: t('Device'), cell: (row) => <strong>{deviceOf(row)}</strong> },
    { header: t('IP address'), cell: (row) => row.address ?? '—' },
    { header: t('Signed in'), cell: (row) => moment(row.created_at) },
    {
      header: t('Last active'),
      cell: (row) => t(formatRelativeTime(Date.parse(row.last_used_at), now)),
    },
    { header: t('Actions'), align: 'end', cell: action },
  ]
  const endOthers = count > 1 && (
    <ActionButton
      button={{ size: 'medium' }}
      title={t('Sign out everywhere else?')}
      confirmLabel={t('Sign out other sessions')}
      perform={sessions.endOthers}
    >
      {t('You stay signed in here.')}
    </ActionButton>
  )
  return (
    <Panel
      title={t('Active sessions')}
      description={t('Where you are signed in')}
      actions={endOthers}
    >
      <PagedTable
        label={t('Active sessions')}
        keptAs="sessions"
        list={sessions.list}
        columns={columns}
        rowKey={(row) => row.jti}
      />
    </Panel>
  )
}
