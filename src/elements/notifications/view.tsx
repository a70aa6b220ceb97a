import type { ReactElement } from 'react'
import { createNotifications } from '../../core/notifications/notifications.ts'
import { useModel, useTranslate } from '../kit/base/hooks.ts'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Pagination } from '../kit/controls/pagination.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { BellIcon } from '../kit/icons/objects.tsx'
import { SilenceCard } from './silence-card.tsx'
import { ThreatCard } from './threat-card.tsx'

export default function Notifications(): ReactElement {
  const t = useTranslate()
  const list = useModel(createNotifications)
  return (
    <Panel title={t('Notifications')} description={t('One for each threat, whatever the period')}>
      <Loaded loader={list}>
        {({ items, pagination }) => (
          <>
            <Stack gap={8} aria-live="polite" aria-relevant="additions">
              {items.map((item) => item.kind === 'threat' ? <ThreatCard key={item.id} threat={item} /> : <SilenceCard key={item.id} silence={item} />)}
              {items.length === 0 && (
                <EmptyState icon={<BellIcon size={24} />} title={t('No notifications')}>
                  {t('When a machine contacts a threat, it appears here within seconds.')}
                </EmptyState>
              )}
            </Stack>
            <Pagination page={pagination.page} pages={pagination.pages} onChange={list.setPage} />
          </>
        )}
      </Loaded>
    </Panel>
  )
}
