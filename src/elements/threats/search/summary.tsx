import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { SearchRow } from '../../../contract/api/search.ts'
import { plural } from '../../../contract/i18n/message.ts'
import { dateFormat } from '../../../core/format/date-format.ts'
import { formatNumber } from '../../../core/format/number-formats.ts'
import { writeFilter } from '../../../core/threats/incidents/filter.ts'
import {
  readSearchFilter,
  rowFilter,
  type SearchFilter,
} from '../../../core/threats/search/filter.ts'
import { queryOf } from '../../../core/threats/search/selection.ts'
import { createSearchSummary, type SearchSummary } from '../../../core/threats/search/summary.ts'
import { useLanguage, useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Button } from '../../ui/controls/button.tsx'
import { FocusKeeper } from '../../ui/controls/focus-keeper.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Table, type Column } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { SearchIcon } from '../../ui/icons/actions.tsx'
import { MachineLink } from '../../ui/threats/machine-link.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { NothingFound, Searched } from './outcomes.tsx'
import { ThreatBadges } from './threat-badges.tsx'

interface SummaryProps {
  filter: string
  period?: string
  /** How often this search has been asked for. Each time has a kept page of its own. */
  run: number
  showsSites: boolean
  onSearch(filter: SearchFilter): void
  onOpen(path: string): void
}

function useColumns(search: SearchSummary, props: SummaryProps): Column<SearchRow>[] {
  const { showsSites, onSearch, onOpen } = props
  const filter = readSearchFilter(props.filter)
  const t = useTranslate()
  const language = useLanguage()
  const selection = useStore(search.$selection)
  const { timeZone } = selection
  const format = dateFormat(language, { dateStyle: 'medium', timeStyle: 'short', timeZone })

  function endpoint(row: SearchRow): ReactElement | string {
    if (!row.client) return t(plural(row.clients, { one: '# machine', other: '# machines' }))
    return (
      <MachineLink
        id={row.machine_id}
        name={row.client_name}
        address={row.client === '0.0.0.0' && row.client_name ? null : row.client}
        site={showsSites ? row.site_name : null}
        onOpen={onOpen}
      />
    )
  }

  function events(row: SearchRow): ReactElement | string {
    const count = formatNumber(row.events, language)
    if (!row.client) return count
    return (
      <Link onClick={() => onSearch(rowFilter(filter, row))}>
        {t(plural(row.events, { one: '# event', other: '# events' }))}
      </Link>
    )
  }

  function destination({ destination, destination_withheld }: SearchRow): ReactElement | string {
    if (destination_withheld) return destination
    const label = t('Who else contacted this?')
    return (
      <Row gap={4} css={{ flexWrap: 'nowrap' }}>
        <ThreatName name={destination} />
        <Button
          variant="ghost"
          size="small"
          icon={<SearchIcon />}
          aria-label={label}
          title={label}
          css={{ flex: 'none' }}
          onClick={() => onSearch({ destination, view: filter.view })}
        />
      </Row>
    )
  }

  function threats({ threat_types: types, machine_id }: SearchRow): ReactElement | string {
    if (types.length === 0) return '—'
    const { from, to } = queryOf(filter, selection)
    const ofRow = { type: types.join(), machine: machine_id ?? '', from, to }
    return (
      <Row gap={8}>
        <ThreatBadges types={types} />
        <Link onClick={() => onOpen(`/incidents?${writeFilter(ofRow)}`)}>{t('Incidents')}</Link>
      </Row>
    )
  }

  return [
    { header: t('Machine'), cell: endpoint },
    { header: t('Destination'), cell: destination },
    { header: t('Threats'), cell: threats },
    { header: t('Events'), align: 'end', cell: events },
    { header: t('First seen'), cell: (row) => format.format(Date.parse(row.first_at)) },
    { header: t('Last seen'), cell: (row) => format.format(Date.parse(row.last_at)) },
  ]
}

/** The matching traffic, summed by machine and destination. */
export function Summary(props: SummaryProps): ReactElement {
  const { filter, period } = props
  const t = useTranslate()
  const search = useModel(
    (session) => createSearchSummary(session, readSearchFilter(filter), period),
    [filter, period],
  )
  const { list, $selection } = search
  const columns = useColumns(search, props)
  const selection = useStore($selection)
  const { timeZone } = selection
  useKeptPage(list, `results ${filter} ${props.run} ${JSON.stringify(selection)}`)
  const pagination = useStore(list.$state).data?.pagination

  return (
    <Panel
      title={t('Results')}
      description={t('Latest first. Times are in {timeZone}.', { timeZone })}
    >
      <FocusKeeper>
        <Searched loader={list}>
          {({ items }) =>
            items.length === 0 ? (
              <NothingFound />
            ) : (
              <Table
                label={t('Results')}
                columns={columns}
                rows={items}
                rowKey={(row) => items.indexOf(row)}
              />
            )
          }
        </Searched>
        <Row justify="space-between">
          <Text small muted role="status">
            {pagination && t(plural(pagination.count, { one: '# result', other: '# results' }))}
          </Text>
          {pagination && (
            <Pagination page={pagination.page} pages={pagination.pages} onChange={list.setPage} />
          )}
        </Row>
      </FocusKeeper>
    </Panel>
  )
}
