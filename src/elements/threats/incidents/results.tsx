import { useStore } from '@nanostores/react'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import type { IncidentList } from '../../../core/threats/incidents/list.ts'
import { INCIDENT_STATES, type IncidentState } from '../../../contract/rules/incidents.ts'
import { DEFAULT_PERIOD } from '../../../core/format/periods.ts'
import { mayWrite } from '../../../core/runtime/forms/permissions.ts'
import { useEmit, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { Gaps } from '../coverage/gaps.tsx'
import { SearchIcon } from '../../ui/icons/actions.tsx'
import { useSelectionEvent } from '../../ui/threats/use-selection-event.ts'
import { IncidentRows } from './rows.tsx'
import { CHANGES, StateDialog } from './state-dialog.tsx'
import { useReach } from './use-reach.ts'

interface ResultsProps {
  model: IncidentList
  onOpen(path: string): void
  onTurn(page: number): void
}

type Chosen = { id: string; company: string }[]

export function Results({ model, onOpen, onTurn }: ResultsProps): ReactElement {
  const t = useTranslate()
  const emit = useEmit()
  const session = useSession()
  const company = useStore(session.$company)?.uuid ?? ''
  const canWrite = mayWrite(useStore(session.$user))
  const { data } = useStore(model.list.$state)
  const ids = useStore(model.$selected)
  const [change, setChange] = useOpened<{ state: IncidentState; incidents: Chosen }>(
    'incidents change',
  )
  const reached = useReach(model.list, change?.incidents, () => setChange(undefined))
  const items = data?.items ?? []
  const offered = INCIDENT_STATES.filter((state) =>
    items.some((item) => ids.includes(item.id) && item.state !== state),
  )
  const ticked = ids.map((id) => ({ id, company }))
  useSelectionEvent(ticked)

  async function save(incidents: Chosen, state: IncidentState, reason?: string): Promise<void> {
    await model.setState(
      incidents.map(({ id }) => id),
      state,
      reason,
    )
    emit('sonde-incident-change', { incidents, state, reason })
  }

  // The pressed button goes with the rows it acted on, so the focus moves to their count.
  const summary = useRef<HTMLDivElement>(null)
  const [changesMade, setChangesMade] = useState(0)
  useEffect(() => {
    if (changesMade > 0) summary.current?.focus()
  }, [changesMade])

  function turnTo(page: number): void {
    summary.current?.focus()
    onTurn(page)
  }

  function closeDialog(): void {
    setChange(undefined)
    if (model.$selected.get().length === 0) setChangesMade(changesMade + 1)
  }

  return (
    <Stack gap={8}>
      <Row gap={12} css={{ minHeight: 32 }}>
        {canWrite && items.length > 0 && (
          <Checkbox
            label={t('Select page')}
            checked={ids.length === items.length}
            onChange={({ target }) => model.select(target.checked ? items.map(({ id }) => id) : [])}
          />
        )}
        <div ref={summary} role="status" tabIndex={-1} css={{ marginInlineEnd: 'auto' }}>
          <Text muted small>
            {data && t(plural(data.pagination.count, { one: '# incident', other: '# incidents' }))}
            {ids.length > 0 && ` · ${t('{count} selected', { count: ids.length })}`}
          </Text>
        </div>
        <Row>
          {offered.map((state) => (
            <Button
              key={state}
              size="small"
              onClick={() => setChange({ state, incidents: ticked })}
            >
              {t(CHANGES[state].verb)}
            </Button>
          ))}
        </Row>
      </Row>
      <Loaded loader={model.list}>
        {({ pagination: { page, pages } }) =>
          items.length === 0 ? (
            <EmptyState icon={<SearchIcon size={24} />} title={t('No incidents to show')}>
              {t('None passes these filters. Incidents appear here as soon as they are found.')}
              <Gaps period={DEFAULT_PERIOD} />
            </EmptyState>
          ) : (
            <>
              <IncidentRows
                label={t('Incidents')}
                incidents={items}
                onOpen={onOpen}
                selection={canWrite ? { ids, onChange: model.select } : undefined}
              />
              <Pagination page={page} pages={pages} onChange={turnTo} />
            </>
          )
        }
      </Loaded>
      {change && reached && (
        <StateDialog
          state={change.state}
          ids={change.incidents.map(({ id }) => id)}
          count={reached.length}
          save={(reason) => save(reached, change.state, reason)}
          onClose={closeDialog}
        />
      )}
    </Stack>
  )
}
