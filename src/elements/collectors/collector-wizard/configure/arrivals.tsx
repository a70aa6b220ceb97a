import type { ReactElement } from 'react'
import { plural } from '../../../../contract/i18n/message.ts'
import { defang } from '../../../../contract/rules/defang.ts'
import { knownAddress } from '../../../../contract/rules/machine-text.ts'
import type { Diagnostics, ParsedRecord } from '../../../../contract/api/diagnostics.ts'
import type { WatchedCollector } from '../../../../core/collectors/wizard/collector-watch.ts'
import { useTranslate } from '../../../runtime/hooks.ts'
import { Alert } from '../../../ui/controls/alert.tsx'
import { Badge } from '../../../ui/controls/badge.tsx'
import { Row, Stack } from '../../../ui/controls/layout.tsx'
import { Table, type Column } from '../../../ui/controls/table.tsx'
import { Text } from '../../../ui/controls/text.tsx'
import { useDrillDown } from '../../../ui/drill-down/use-drill-down.tsx'
import { useMoment } from '../../../ui/settings/use-moment.ts'
import { textSize } from '../../../ui/theme/tokens.ts'
import { MachineLink } from '../../../ui/threats/machine-link.tsx'
import { Progress } from './progress.tsx'
import { ReasonCounts } from './reason-counts.tsx'
import { ShiftNotice } from './shift-notice.tsx'
import { Task } from './task.tsx'
import { useFlow } from './use-flow.ts'

const SHOWN = 5

function detailsOf(record: ParsedRecord): string {
  const { query_type, response_code, method, status, protocol, destination_port, action } = record
  const parts = [query_type, response_code, method, status, protocol, destination_port, action]
  return parts.filter(Boolean).join(' ')
}

function Records({ records }: Pick<Diagnostics, 'records'>): ReactElement {
  const t = useTranslate()
  const moment = useMoment('medium')
  const { open, dialog } = useDrillDown('arrivals')
  const columns: Column<ParsedRecord>[] = [
    { header: t('Time'), cell: ({ time }) => moment(time) },
    {
      header: t('Client'),
      cell: ({ machine_id, client, client_name }) => (
        <MachineLink
          id={machine_id}
          name={client_name}
          address={knownAddress({ client, name: client_name ?? null })}
          onOpen={open}
        />
      ),
    },
    { header: t('Destination'), cell: ({ destination }) => defang(destination) },
    { header: t('Details'), cell: detailsOf },
  ]
  return (
    <div css={{ fontSize: textSize(13) }}>
      <Table
        label={t('Latest records')}
        columns={columns}
        rows={records.slice(0, SHOWN)}
        rowKey={(record) => records.indexOf(record)}
      />
      {dialog}
    </div>
  )
}

function Rejections({ rejections }: Pick<Diagnostics, 'rejections'>): ReactElement {
  const t = useTranslate()
  return (
    <ul
      aria-label={t('Rejected lines')}
      css={{ display: 'grid', gap: 12, padding: 0, listStyle: 'none', overflowWrap: 'anywhere' }}
    >
      {rejections.slice(0, SHOWN).map(({ text, reason }, index) => (
        <li key={index}>
          <Stack gap={2}>
            <strong css={{ fontSize: textSize(13) }}>{reason}</strong>
            <Text muted small>
              <code>{text}</code>
            </Text>
          </Stack>
        </li>
      ))}
    </ul>
  )
}

/** What a collector has received, as it arrives. */
export function Arrivals({ collector, diagnostics }: WatchedCollector): ReactElement {
  const t = useTranslate()
  const { events, rejected, dropped, format, records, rejections } = diagnostics
  const { skipped_reasons: skips = [], rejected_reasons: causes = [] } = diagnostics
  const skipped = skips.reduce((sum, { count }) => sum + count, 0)
  const shift = diagnostics.time_shift_minutes
  const live = events > 0
  const moment = useMoment('short')
  const flow = useFlow(collector)
  const state = live ? (flow === 'silent' ? flow : 'active') : 'waiting'
  const words =
    collector.kind === 'gateway'
      ? {
          waiting: t('Waiting for the first query'),
          received: plural(events, { one: '# query so far.', other: '# queries so far.' }),
          rejected: plural(rejected, {
            one: '# packet was not a valid DNS query.',
            other: '# packets were not valid DNS queries.',
          }),
          dropped: plural(dropped, {
            one: '# query was not recorded because the gateway was overloaded or the database was unavailable.',
            other:
              '# queries were not recorded because the gateway was overloaded or the database was unavailable.',
          }),
        }
      : {
          waiting: t('Waiting for the first event'),
          received: plural(events, { one: '# event so far.', other: '# events so far.' }),
          rejected: plural(rejected, {
            one: '# record could not be read.',
            other: '# records could not be read.',
          }),
          dropped: plural(dropped, {
            one: '# event arrived but was not recorded.',
            other: '# events arrived but were not recorded.',
          }),
        }

  const titles = {
    waiting: words.waiting,
    active: t('Receiving data'),
    silent: t('Nothing since {time}', {
      time: moment(collector.last_seen_at ?? collector.created_at),
    }),
  }

  return (
    <Task title={t('See what arrives')}>
      <Progress state={state} title={titles[state]}>
        {live ? t(words.received) : t('This changes by itself as soon as one arrives.')}
      </Progress>
      {!!shift && collector.time_zone && (
        <ShiftNotice collectorId={collector.id} zone={collector.time_zone} minutes={shift} />
      )}
      {format && (
        <Row>
          <Text muted small>
            {t('Detected format')}
          </Text>
          <Badge>{format}</Badge>
        </Row>
      )}
      {records.length > 0 && <Records records={records} />}
      {rejected > 0 && <Alert tone="warning">{t(words.rejected)}</Alert>}
      {rejected > SHOWN && <ReasonCounts title={t('Rejected, by reason')} counts={causes} />}
      {rejections.length > 0 && <Rejections rejections={rejections} />}
      {skipped > 0 && !live && (
        <Alert tone="warning">
          {t(
            plural(skipped, {
              one: '# record arrived, but it is not traffic that can be checked.',
              other: '# records arrived, but none is traffic that can be checked.',
            }),
          )}
        </Alert>
      )}
      <ReasonCounts title={t('Skipped, by reason')} counts={skips} />
      {dropped > 0 && <Alert tone="warning">{t(words.dropped)}</Alert>}
    </Task>
  )
}
