import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import type { QueuedIncident } from '../../../contract/api/incident-queue.ts'
import type { IncidentDecision } from '../../../contract/api/incidents.ts'
import { plural } from '../../../contract/i18n/message.ts'
import { INCIDENT_STATES, type IncidentState } from '../../../contract/rules/incidents.ts'
import type { IncidentQueue } from '../../../core/provider/queue/queue.ts'
import { createAction } from '../../../core/runtime/forms/action.ts'
import { useEmit, useModel, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { AssignDialog } from '../../threats/incidents/assign-dialog.tsx'
import { CHANGES, StateDialog } from '../../threats/incidents/state-dialog.tsx'
import { useReach } from '../../threats/incidents/use-reach.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { SearchIcon } from '../../ui/icons/actions.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { useSelectionEvent } from '../../ui/threats/use-selection-event.ts'
import { QueueRow } from './row.tsx'
import { useRowKeys } from './use-row-keys.ts'

interface ResultsProps {
  model: IncidentQueue
  onOpen(incident: QueuedIncident): void
  onAdversary(adversary: string): void
  onTurn(page: number): void
}

type Chosen = { id: string; company: string }[]
type Decision = Omit<IncidentDecision, 'ids'> & { incidents: Chosen }

const chosenOf = (items: QueuedIncident[]): Chosen =>
  items.map(({ id, company }) => ({ id, company: company.uuid }))

export function Results({ model, onOpen, onAdversary, onTurn }: ResultsProps): ReactElement {
  const t = useTranslate()
  const { data } = useStore(model.list.$state)
  const me = useStore(model.people.$state).data?.me
  const selected = useStore(model.$selected)
  const emit = useEmit()
  const [asked, ask] = useOpened<{ change: IncidentState | 'assign'; incidents: Chosen }>(
    'queue change',
  )
  const reached = useReach(model.list, asked?.incidents, () => ask(undefined))
  const take = useModel((session) => createAction(session, decide), [model])
  const { error } = useStore(take.$state)
  const summary = useRef<HTMLDivElement>(null)
  const items = data?.items ?? []
  const writable = items.filter((item) => item.writable).map(({ id }) => id)
  const offered = INCIDENT_STATES.filter((state) =>
    items.some((item) => selected.includes(item.id) && item.state !== state),
  )
  const ticked = chosenOf(items.filter(({ id }) => selected.includes(id)))
  useSelectionEvent(ticked)

  async function decide({ incidents, ...change }: Decision): Promise<void> {
    await model.decide({ ids: incidents.map(({ id }) => id), ...change })
    emit('sonde-incident-change', { incidents, ...change })
  }

  function toggle(id: string): void {
    model.select(selected.includes(id) ? selected.filter((one) => one !== id) : [...selected, id])
  }

  const keys = useRowKeys(items, summary, asked !== undefined, (key, item) => {
    const incidents = ticked.length > 0 ? ticked : chosenOf([item])
    if (key === 'o') onOpen(item)
    else if (!item.writable) return
    else if (key === 'x') toggle(item.id)
    else if (key === 'i' && me) void take.run({ incidents, assignee: me })
    else if (key === 'a') ask({ change: 'assign', incidents })
    else if (key === 'c') ask({ change: 'closed', incidents })
    else if (key === 'm') ask({ change: 'muted', incidents })
  })

  function turnTo(page: number): void {
    summary.current?.focus()
    onTurn(page)
  }

  return (
    <Stack gap={8} {...keys}>
      <Row gap={12} css={{ minHeight: 32 }}>
        {writable.length > 0 && (
          <Checkbox
            label={t('Select page')}
            checked={selected.length === writable.length}
            onChange={({ target }) => model.select(target.checked ? writable : [])}
          />
        )}
        <div ref={summary} role="status" tabIndex={-1} css={{ marginInlineEnd: 'auto' }}>
          <Text muted small>
            {data && t(plural(data.pagination.count, { one: '# incident', other: '# incidents' }))}
            {selected.length > 0 && ` · ${t('{count} selected', { count: selected.length })}`}
          </Text>
        </div>
        {selected.length > 0 && (
          <Row>
            {(['assign', ...offered] as const).map((change) => (
              <Button key={change} size="small" onClick={() => ask({ change, incidents: ticked })}>
                {change === 'assign' ? t('Assign') : t(CHANGES[change].verb)}
              </Button>
            ))}
          </Row>
        )}
      </Row>
      {error && <Alert tone="danger">{t(error.text)}</Alert>}
      <Loaded loader={model.list}>
        {({ pagination: { page, pages } }) =>
          items.length === 0 ? (
            <EmptyState icon={<SearchIcon size={24} />} title={t('No incidents to show')}>
              {t('None passes these filters. Incidents appear here as soon as they are found.')}
            </EmptyState>
          ) : (
            <>
              <ul
                aria-label={t('Incident queue')}
                css={{ margin: 0, padding: 0, listStyle: 'none' }}
              >
                {items.map((item) => (
                  <QueueRow
                    key={item.id}
                    incident={item}
                    isSelected={selected.includes(item.id)}
                    onToggle={() => toggle(item.id)}
                    onOpen={() => onOpen(item)}
                    onAdversary={() => onAdversary(item.adversary)}
                  />
                ))}
              </ul>
              <Pagination page={page} pages={pages} onChange={turnTo} />
              <Text part="keys" muted small css={{ [upTo.narrow]: { display: 'none' } }}>
                {t(
                  'Keys in the list: J and K move, O opens, X selects, I assigns to you, A assigns, C closes, M mutes.',
                )}
              </Text>
            </>
          )
        }
      </Loaded>
      {reached && asked?.change === 'assign' && (
        <AssignDialog
          ids={asked.incidents.map(({ id }) => id)}
          count={reached.length}
          save={(assignee) => decide({ incidents: reached, assignee })}
          onClose={() => ask(undefined)}
        />
      )}
      {reached && asked && asked.change !== 'assign' && (
        <StateDialog
          state={asked.change}
          ids={asked.incidents.map(({ id }) => id)}
          count={reached.length}
          save={(reason) =>
            decide({ incidents: reached, state: asked.change as IncidentState, reason })
          }
          onClose={() => ask(undefined)}
        />
      )}
    </Stack>
  )
}
