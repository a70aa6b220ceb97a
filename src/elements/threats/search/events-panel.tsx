import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import { createAction } from '../../../core/runtime/forms/action.ts'
import { createEventList } from '../../../core/threats/search/events.ts'
import {
  readSearchFilter,
  searchPath,
  type SearchFilter,
} from '../../../core/threats/search/filter.ts'
import { readInstant } from '../../../core/threats/search/selection.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKeptStore } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { FocusKeeper } from '../../ui/controls/focus-keeper.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { ChevronLeftIcon, ChevronRightIcon, DownloadIcon } from '../../ui/icons/actions.tsx'
import { saveCsv } from '../../ui/threats/save-csv.ts'
import { EventTable } from './event-table.tsx'
import { NothingFound, Searched } from './outcomes.tsx'

interface EventsPanelProps {
  /** As `sonde-search` takes it. */
  filter: string
  /** Left out, it follows the session's period and labels, unless the filter has a range. */
  period?: string
  /** How often this search has been asked for. Each time has a kept page of its own. */
  run?: number
  title?: ReactNode
  showsSites?: boolean
  /** For a page that is about one machine. */
  hideMachine?: boolean
  /** Drawn before the export button. */
  actions?: ReactNode
  /** Left out, another search is opened by its path. */
  onSearch?(filter: SearchFilter): void
  onOpen(path: string): void
}

/** The events that match a filter, with paging and a CSV export. */
export function EventsPanel(props: EventsPanelProps): ReactElement {
  const { filter, period, showsSites = false, hideMachine, actions, onOpen } = props
  const onSearch = props.onSearch ?? ((next: SearchFilter) => onOpen(searchPath(next)))
  const t = useTranslate()
  const session = useSession()
  const terms = readSearchFilter(filter)
  const list = useModel(() => createEventList(session, terms, period), [filter, period])
  const selection = useStore(list.$selection)
  const { timeZone } = selection
  const keptAs = `events ${filter} ${props.run ?? 0} ${JSON.stringify(selection)}`
  useKeptStore(keptAs, list.$cursor)
  const { data } = useStore(list.$state)
  const download = useModel(
    () =>
      createAction(session, async () => {
        const { fileName, csv } = await list.exportCsv()
        saveCsv(fileName, csv)
      }),
    [list],
  )
  const { busy, error } = useStore(download.$state)

  const turn = (cursor: string | null, label: string, icon: ReactElement): ReactNode =>
    cursor && (
      <Button size="small" icon={icon} onClick={() => list.turnTo(cursor)}>
        {label}
      </Button>
    )
  const isNewestFirst = list.order === 'newest'
  const [back, on] = isNewestFirst ? [t('Later'), t('Earlier')] : [t('Earlier'), t('Later')]

  return (
    <Panel
      title={props.title ?? t('Events')}
      description={
        isNewestFirst
          ? t('Latest first. Times are in {timeZone}.', { timeZone })
          : t('Oldest first. Times are in {timeZone}.', { timeZone })
      }
      actions={
        <>
          {actions}
          <Button
            size="small"
            icon={<DownloadIcon />}
            busy={busy}
            disabled={!data?.events.length}
            onClick={() => void download.run()}
          >
            {t('Export CSV')}
          </Button>
        </>
      }
    >
      {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
      <FocusKeeper>
        <Searched loader={list}>
          {(page) =>
            page.events.length === 0 ? (
              <NothingFound />
            ) : (
              <EventTable
                {...{ page, keptAs, timeZone, showsSites, hideMachine, onSearch, onOpen }}
                at={readInstant(terms.at ?? '')}
              />
            )
          }
        </Searched>
        {data && (data.previous ?? data.next) && (
          <Row part="pagination" role="group" aria-label={t('Pages')} justify="flex-end">
            {turn(data.previous, back, <ChevronLeftIcon />)}
            {turn(data.next, on, <ChevronRightIcon />)}
          </Row>
        )}
      </FocusKeeper>
    </Panel>
  )
}
