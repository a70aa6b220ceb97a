import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { Impact, ImpactMatch } from '../../../contract/api/policy.ts'
import { formatExact } from '../../../core/format/number-formats.ts'
import { createImpactPreview, type Written } from '../../../core/intel/impact.ts'
import { useLanguage, useModel, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Badge } from '../../ui/controls/badge.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Table, type Column } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import { ThreatName } from '../../ui/threats/threat-name.tsx'

function CustomerImpact({ impact }: { impact: Impact }): ReactElement {
  const { customer, applies, matches_past, partial, indicators, matches } = impact
  const t = useTranslate()
  const language = useLanguage()
  const moment = useMoment('short')
  const columns: Column<ImpactMatch>[] = [
    { header: t('Indicator'), cell: ({ indicator }) => <ThreatName name={indicator} /> },
    { header: t('Events'), cell: ({ events }) => formatExact(events, language) },
    {
      header: t('Machines'),
      cell: ({ machines, addresses }) =>
        machines === null
          ? t('Not in this plan')
          : `${formatExact(machines, language)} (${addresses.join(', ')}${machines > addresses.length ? ', …' : ''})`,
    },
    { header: t('Last seen'), cell: ({ last_seen_at }) => moment(last_seen_at) },
    {
      header: t('Autopilot'),
      cell: ({ blocked }) =>
        blocked ? <Badge tone="warning">{t('Would block')}</Badge> : t('Would not block'),
    },
  ]
  const notes = [
    !applies && t('This customer has an exception, so it would not get these indicators.'),
    applies && !matches_past && t('This customer’s plan opens incidents for new traffic only.'),
    partial && t('There is more matching traffic than a preview reads.'),
    indicators > matches.length &&
      t('Showing {shown} of {count} matching indicators.', {
        shown: matches.length,
        count: indicators,
      }),
  ].filter(Boolean)
  return (
    <Stack gap={4}>
      <strong css={{ overflowWrap: 'anywhere' }}>{customer.name}</strong>
      {notes.length > 0 && (
        <Text muted small>
          {notes.join(' ')}
        </Text>
      )}
      <Table
        label={customer.name}
        columns={columns}
        rows={matches}
        rowKey={({ indicator }) => indicator}
      />
    </Stack>
  )
}

/** What indicators would match and block at the customers. Give it a new key for others. */
export function ImpactPreview({ written }: { written: Written }): ReactElement {
  const t = useTranslate()
  const preview = useModel((session) => createImpactPreview(session, written))
  const { data, error } = useStore(preview.$state)
  const progress = useStore(preview.$progress)
  return (
    <Stack gap={12}>
      {error && <Alert tone="danger">{t(error.text)}</Alert>}
      <Text role="status">
        {!data && !error && t('Searching your customers’ past traffic…')}{' '}
        {progress &&
          t('Customers searched: {searched} of {customers}. With matching traffic: {matched}.', {
            searched: progress.searched,
            customers: progress.customers,
            matched: progress.matched.length,
          })}
      </Text>
      {progress?.matched.map((impact) => (
        <CustomerImpact key={impact.customer.id} impact={impact} />
      ))}
    </Stack>
  )
}
