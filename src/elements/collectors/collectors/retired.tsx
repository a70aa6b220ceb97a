import { useStore } from '@nanostores/react'
import { type ReactElement } from 'react'
import type { RetiredCollector } from '../../../contract/api/erasure.ts'
import type { Collectors } from '../../../core/collectors/collectors.ts'
import { mayAdminister } from '../../../core/runtime/forms/permissions.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { LastSeen } from '../../ui/settings/last-seen.tsx'
import { PagedTable } from '../../ui/settings/paged-table.tsx'
import { EraseDialog } from './erase-dialog.tsx'
import { KIND_NAMES } from './names.ts'

/** Left out while there are none. */
export function RetiredCollectors({ collectors }: { collectors: Collectors }): ReactElement | null {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const state = useStore(collectors.retired.$state)
  const [askedId, setAskedId] = useOpened<string>('erasure')
  useKeptPage(collectors.retired, 'retired collectors')
  if (state.status !== 'success' || state.data.pagination.count === 0) return null

  const asking = state.data.items.find(({ id, erasing }) => id === askedId && !erasing)
  const columns: Column<RetiredCollector>[] = [
    { header: t('Name'), cell: ({ name }) => name },
    { header: t('Kind'), cell: ({ kind }) => t(KIND_NAMES[kind]) },
    { header: t('Last seen'), cell: ({ last_seen_at }) => <LastSeen at={last_seen_at} /> },
    { header: t('Retired'), cell: ({ retired_at }) => <LastSeen at={retired_at} /> },
  ]
  if (mayAdminister(user)) {
    columns.push({
      header: t('Actions'),
      align: 'end',
      cell: (collector) =>
        collector.erasing ? (
          <Badge tone="info">{t('Erasing…')}</Badge>
        ) : (
          <Button
            size="small"
            aria-label={t('Erase data of {name}', { name: collector.name })}
            onClick={() => setAskedId(collector.id)}
          >
            {t('Erase data')}
          </Button>
        ),
    })
  }
  return (
    <Panel
      title={t('Retired collectors')}
      description={t('They take no more data. What they recorded is kept')}
    >
      <PagedTable
        label={t('Retired collectors')}
        list={collectors.retired}
        columns={columns}
        rowKey={({ id }) => id}
      />
      {asking && (
        <EraseDialog
          collectors={collectors}
          collector={asking}
          onClose={() => setAskedId(undefined)}
        />
      )}
    </Panel>
  )
}
