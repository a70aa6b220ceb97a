import { useStore } from '@nanostores/react'
import { useLayoutEffect, useRef, type ReactElement } from 'react'
import {
  ANY_THREATS,
  createMachineList,
  readMachineFilter,
  writeMachineFilter,
  type MachineFilter,
} from '../../../core/threats/machines/list.ts'
import { createSiteChoices } from '../../../core/threats/machines/site-choices.ts'
import { useAttribute, useEmit, useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Card } from '../../ui/controls/card.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { TextFilter } from '../../ui/settings/text-filter.tsx'
import { usePlanIncludes } from '../../ui/settings/use-plan-includes.ts'
import { columns } from '../../ui/theme/columns.ts'
import { FilterChip } from '../../ui/threats/filter-chip.tsx'
import { useTimes } from '../incidents/use-times.ts'
import type { MachinesEvents, MachinesProps } from './definition.ts'
import { NotInPlan } from './not-in-plan.tsx'
import { MachineTable } from './table.tsx'

interface MachineListProps {
  query: string
  onChange(query: string): void
  onOpen(path: string): void
}

function MachineList({ query, onChange, onOpen }: MachineListProps): ReactElement {
  const t = useTranslate()
  const sites = useStore(useSession().shared(createSiteChoices).$state).data
  const list = useModel((session) => createMachineList(session, query))
  useLayoutEffect(() => list.setFilter(query), [list, query])
  const filter = readMachineFilter(query)
  const change = (next: Partial<MachineFilter>): void =>
    onChange(writeMachineFilter({ ...filter, page: 1, ...next }))

  const options = (sites ?? []).map(({ id, name }) => ({ value: id, label: name }))
  // A link may name a deleted site or another company's, and the filter must still be undone.
  if (filter.site && !options.some(({ value }) => value === filter.site)) {
    options.push({ value: filter.site, label: sites ? t('Unknown site') : '…' })
  }
  const { exact } = useTimes()
  const fields = useRef<HTMLDivElement>(null)
  const threats = [
    filter.incidents && t('With open incidents'),
    (filter.from || filter.to) &&
      t('Affected {from} – {to}', { from: exact(filter.from), to: exact(filter.to) }),
    filter.labels && t('Chosen labels'),
  ]
    .filter(Boolean)
    .join(' · ')

  function liftThreats(): void {
    fields.current?.querySelector('input')?.focus()
    change(ANY_THREATS)
  }

  return (
    <Card>
      <Stack>
        {threats && (
          <Row>
            <FilterChip name={threats} onRemove={liftThreats} />
          </Row>
        )}
        <div ref={fields} part="filters" css={columns}>
          <TextFilter
            label={t('Search machines')}
            placeholder={t('Name, address, owner or user')}
            value={filter.q}
            onChange={(q) => change({ q })}
          />
          <Select
            label={t('Site')}
            options={[{ value: '', label: t('All sites') }, ...options]}
            value={filter.site}
            onChange={({ target }) => change({ site: target.value })}
          />
        </div>
        <MachineTable
          list={{
            ...list,
            setPage: (page) => change({ page }),
            setPageSize: (items) => change({ items }),
          }}
          empty={
            filter.q.trim() || filter.site || threats
              ? t('No machine matches these filters.')
              : t(
                  'No machines yet. They appear when a collector or an upload brings their traffic.',
                )
          }
          onOpen={onOpen}
        />
      </Stack>
    </Card>
  )
}

export default function MachinesPage({ filter = '' }: Partial<MachinesProps>): ReactElement {
  const t = useTranslate()
  const emit = useEmit<MachinesEvents>()
  const isInPlan = usePlanIncludes('endpoint-detail') ?? true
  const [query, setQuery] = useAttribute('filter', filter)
  const { open, dialog } = useDrillDown('machines')

  function change(next: string): void {
    setQuery(next)
    emit('sonde-filter-change', { filter: next })
  }

  return (
    <SettingsPage
      title={t('Machines')}
      description={t('Every machine that was seen, those most at risk first')}
    >
      {isInPlan ? (
        <MachineList query={query} onChange={change} onOpen={open} />
      ) : (
        <NotInPlan onOpen={open} />
      )}
      {dialog}
    </SettingsPage>
  )
}
