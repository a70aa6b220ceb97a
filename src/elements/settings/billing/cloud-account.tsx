import type { ReactElement } from 'react'
import { createCloudAccounts } from '../../../core/settings/billing.ts'
import type { CloudAccount, SubscriptionState } from '../../../contract/api/cloud-account.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { describeTier } from '../../../contract/rules/tiers.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Table, type Column } from '../../ui/controls/table.tsx'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import type { Tone } from '../../ui/theme/tones.ts'

const STATES: Record<SubscriptionState, { name: Message; tone: Tone }> = {
  unconfirmed: { name: msg('Linked, not confirmed by AWS'), tone: 'neutral' },
  active: { name: msg('Subscribed'), tone: 'success' },
  expired: { name: msg('Contract expired'), tone: 'warning' },
  ended: { name: msg('Subscription ended'), tone: 'warning' },
}

/** Draws nothing for a company that has linked no subscription. */
export function CloudAccountSection(): ReactElement {
  const t = useTranslate()
  const moment = useMoment()
  const loader = useModel(createCloudAccounts)
  const title = t('Marketplace subscription')
  const momentOrDash = (time: string | null): string => (time ? moment(time) : '—')
  const columns: Column<CloudAccount>[] = [
    { header: t('Account UUID'), cell: ({ uuid }) => <code>{uuid}</code> },
    { header: t('AWS account'), cell: (account) => account.aws_account_id },
    { header: t('Linked on'), cell: (account) => moment(account.linked_at) },
    {
      header: t('Status'),
      cell: ({ state }) => <Badge tone={STATES[state].tone}>{t(STATES[state].name)}</Badge>,
    },
    { header: t('Pays for'), cell: ({ tier }) => (tier ? t(describeTier(tier).name) : '—') },
    {
      header: t('Paid until'),
      cell: (one) => momentOrDash(one.state === 'ended' ? one.ended_at : one.expires_at),
    },
    { header: t('Last answer from AWS'), cell: (one) => momentOrDash(one.checked_at) },
  ]
  return (
    <LoadedSection loader={loader}>
      {(accounts) =>
        accounts.length > 0 && (
          <Panel title={title}>
            <Table label={title} columns={columns} rows={accounts} rowKey={({ uuid }) => uuid} />
          </Panel>
        )
      }
    </LoadedSection>
  )
}
