import { css } from '@emotion/react'
import { useEffect, useRef, type ReactElement } from 'react'
import type { EventPage, FoundEvent } from '../../../contract/api/search.ts'
import { dateFormat } from '../../../core/format/date-format.ts'
import { markedEvents } from '../../../core/threats/search/events.ts'
import { machineTerm, type SearchFilter } from '../../../core/threats/search/filter.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Table, type Column } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { SearchIcon } from '../../ui/icons/actions.tsx'
import { ClockIcon } from '../../ui/icons/objects.tsx'
import { InfoIcon } from '../../ui/icons/status.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { tint, token } from '../../ui/theme/tokens.ts'
import { MachineLink } from '../../ui/threats/machine-link.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { EventDialog } from './event-dialog.tsx'
import { outline } from './event-text.ts'
import { ThreatBadges } from './threat-badges.tsx'

interface EventTableProps {
  page: EventPage
  /** The name under which the tab keeps which event is open. */
  keptAs: string
  timeZone: string
  /** The moment to mark, or NaN. */
  at: number
  showsSites: boolean
  hideMachine?: boolean
  onSearch(filter: SearchFilter): void
  onOpen(path: string): void
}

/** Where it is narrow, an event is a few unlabelled lines, with its buttons beside its time. */
const frame = css`
  time {
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  tr:has([aria-current]) {
    background: ${tint(token.accent, 6)};
  }
  ${upTo.narrow} {
    && tbody tr {
      display: grid;
      grid-template-columns: minmax(0, 1fr) auto;
    }
    && td {
      grid-column: 1 / -1;
      padding: 1px 0;
      text-align: start;
      &::before {
        display: none;
      }
      &:first-of-type {
        grid-area: 1 / 1;
      }
      &:last-of-type {
        grid-area: 1 / 2;
      }
    }
  }
`

function IconButton(props: { label: string; icon: ReactElement; onClick(): void }): ReactElement {
  const { label, ...button } = props
  return <Button variant="ghost" size="small" aria-label={label} title={label} {...button} />
}

export function EventTable(props: EventTableProps): ReactElement {
  const { page, keptAs, timeZone, at, showsSites, hideMachine, onSearch, onOpen } = props
  const t = useTranslate()
  const language = useLanguage()
  const format = dateFormat(language, { dateStyle: 'medium', timeStyle: 'medium', timeZone })
  // An event has no id, and its fields may hold a secret, so the tab keeps only where it is.
  const [place, setPlace] = useOpened<{ time: string; index: number }>(keptAs)
  const eventsAt = (time: string): FoundEvent[] => page.events.filter((one) => one.time === time)
  const opened = place && eventsAt(place.time)[place.index]
  const marked = isNaN(at) ? [] : markedEvents(page, at)
  const root = useRef<HTMLDivElement>(null)
  useEffect(() => {
    root.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' })
  }, [page])

  function time(event: FoundEvent): ReactElement {
    const isMarked = marked.includes(event)
    const instant = Date.parse(event.time)
    return (
      <div aria-current={isMarked ? 'time' : undefined}>
        <time dateTime={event.time}>{format.format(instant)}</time>
        {isMarked && (
          <div>
            <Badge>{instant === at ? t('This moment') : t('Closest to the moment')}</Badge>
          </div>
        )}
      </div>
    )
  }

  const machine = (event: FoundEvent): ReactElement => (
    <div css={{ minWidth: '17ch', [upTo.medium]: { minWidth: 0 } }}>
      <MachineLink
        id={event.machine_id}
        name={event.client_name}
        address={event.client}
        site={showsSites ? event.site_name : null}
        onOpen={onOpen}
      />
      {event.user && (
        <Text small muted>
          {event.user}
        </Text>
      )}
    </div>
  )

  const destination = (event: FoundEvent): ReactElement => (
    <Row gap={4}>
      <ThreatName name={event.destination} />
      {event.threat_types.length > 0 && <ThreatBadges types={event.threat_types} />}
    </Row>
  )

  function details(event: FoundEvent): ReactElement {
    const more = event.url ?? event.answers?.join(', ')
    return (
      <Text small muted>
        {outline(t, language, event)}{' '}
        {more && <ThreatName name={more.length > 80 ? `${more.slice(0, 80)}…` : more} />}
      </Text>
    )
  }

  const actions = (event: FoundEvent): ReactElement => (
    <Row gap={0} justify="flex-end" css={{ flexWrap: 'nowrap', minWidth: 'max-content' }}>
      <IconButton
        label={t('What it did before and after')}
        icon={<ClockIcon />}
        onClick={() => onSearch({ ...machineTerm(event), at: event.time })}
      />
      <IconButton
        label={t('Who else contacted this?')}
        icon={<SearchIcon />}
        onClick={() => onSearch({ destination: event.destination })}
      />
      <IconButton
        label={t('All fields')}
        icon={<InfoIcon />}
        onClick={() => setPlace({ time: event.time, index: eventsAt(event.time).indexOf(event) })}
      />
    </Row>
  )

  const columns: Column<FoundEvent>[] = [
    { header: t('Time'), cell: time },
    ...(hideMachine ? [] : [{ header: t('Machine'), cell: machine }]),
    { header: t('Destination'), cell: destination },
    { header: t('What happened'), cell: details },
    { header: t('Actions'), align: 'end', cell: actions },
  ]
  return (
    <div ref={root} css={frame}>
      <Table
        label={t('Events')}
        columns={columns}
        rows={page.events}
        rowKey={(event) => page.events.indexOf(event)}
      />
      {opened && <EventDialog event={opened} format={format} onClose={() => setPlace(undefined)} />}
    </div>
  )
}
