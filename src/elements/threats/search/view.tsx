import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { createSiteChoices } from '../../../core/threats/search/choices.ts'
import { orderOf } from '../../../core/threats/search/events.ts'
import {
  readSearchFilter,
  writeSearchFilter,
  type SearchFilter,
} from '../../../core/threats/search/filter.ts'
import { hasOwnRange } from '../../../core/threats/search/selection.ts'
import { LabelPicker } from '../dashboard/label-picker.tsx'
import { PeriodPicker } from '../dashboard/period-picker.tsx'
import { pickers } from '../dashboard/styles.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Card } from '../../ui/controls/card.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { SearchIcon } from '../../ui/icons/actions.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { usePlanIncludes } from '../../ui/settings/use-plan-includes.ts'
import type { SearchProps } from './definition.ts'
import { EventsPanel } from './events-panel.tsx'
import { SearchForm } from './form.tsx'
import { Summary } from './summary.tsx'
import { useFilter } from './use-filter.ts'

export default function SearchPage(props: Partial<SearchProps>): ReactElement {
  const t = useTranslate()
  const hasEndpointDetail = usePlanIncludes('endpoint-detail') ?? true
  const [filter, setFilter] = useFilter(props.filter ?? '')
  const terms = readSearchFilter(filter)
  const period = props.period || undefined
  const sites = useStore(useModel(createSiteChoices).$state).data ?? []
  const { open, dialog } = useDrillDown('search')
  const results = useRef<HTMLDivElement>(null)
  // A search that is asked for starts on its first page. One that Back returns to does not.
  const [runs, setRuns] = useKept<Record<string, number>>('searches')
  const run = runs?.[filter] ?? 0
  const view = terms.view === 'summary' || !hasEndpointDetail ? 'summary' : 'events'

  function searchFor(next: SearchFilter): void {
    const written = writeSearchFilter(next)
    setRuns({ ...runs, [written]: (runs?.[written] ?? 0) + 1 })
    if (written !== filter) setFilter(written)
  }

  function pivot(next: SearchFilter): void {
    // The row that was pressed is about to go, and would take the focus with it.
    results.current?.focus()
    searchFor(next)
  }

  const shown = { filter, period, run, showsSites: sites.length > 1, onSearch: pivot, onOpen: open }
  return (
    <SettingsPage
      title={t('Search')}
      description={t('Which machines contacted a name, and what a machine contacted')}
      actions={
        !period &&
        !hasOwnRange(terms) && (
          <Row align="start" css={pickers}>
            <LabelPicker />
            <PeriodPicker />
          </Row>
        )
      }
    >
      <Card>
        <SearchForm {...{ filter, hasEndpointDetail, sites }} onSearch={searchFor} />
      </Card>
      {filter ? (
        <div ref={results} tabIndex={-1} css={{ '&&': { outline: 'none' } }}>
          <Stack>
            {hasEndpointDetail && (
              <Row justify="space-between">
                <Segmented
                  label={t('Show the results as')}
                  options={[
                    { value: 'events', label: t('Events') },
                    { value: 'summary', label: t('By machine and destination') },
                  ]}
                  value={view}
                  onChange={(value) => searchFor({ ...terms, view: value })}
                />
                {view === 'events' && (
                  <Segmented
                    label={t('Order')}
                    options={[
                      { value: 'newest', label: t('Newest first') },
                      { value: 'oldest', label: t('Oldest first') },
                    ]}
                    value={orderOf(terms)}
                    onChange={(order) => searchFor({ ...terms, order })}
                  />
                )}
              </Row>
            )}
            {view === 'events' ? (
              <EventsPanel key={run} {...shown} />
            ) : (
              <Summary key={run} {...shown} />
            )}
          </Stack>
        </div>
      ) : (
        <Card>
          <EmptyState icon={<SearchIcon size={24} />} title={t('Look through all stored traffic')}>
            {t('Harmless traffic is searched too. You can paste a defanged name from a report.')}
          </EmptyState>
        </Card>
      )}
      {dialog}
    </SettingsPage>
  )
}
