import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { ListedCollector } from '../../../contract/api/collector-list.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { collectorState, type CollectorState } from '../../../contract/rules/collector-state.ts'
import { connectionOf } from '../../../core/collectors/state.ts'
import { createNow } from '../../../core/runtime/loader/now.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import type { Tone } from '../../ui/theme/tones.ts'

const LOOKS: Record<CollectorState, { name: Message; tone: Tone }> = {
  waiting: { name: msg('Waiting for data'), tone: 'neutral' },
  active: { name: msg('Receiving'), tone: 'success' },
  silent: { name: msg('Silent'), tone: 'warning' },
}

export function StateBadge({ collector }: { collector: ListedCollector }): ReactElement {
  const t = useTranslate()
  const now = useStore(useSession().shared(createNow))
  if (collector.appliance?.activated_at === null)
    return <Badge tone="info">{t('Not activated')}</Badge>
  if (collector.appliance && connectionOf(collector.appliance, now) === 'silent')
    return <Badge tone="warning">{t('Disconnected')}</Badge>
  if (collector.pending_grants.length > 0)
    return <Badge tone="warning">{t('Waiting for the operator')}</Badge>
  if (collector.unproven_addresses.length > 0)
    return <Badge tone="info">{t('Address not proven')}</Badge>
  const { name, tone } = LOOKS[collectorState(collector.last_seen_at, now)]
  return <Badge tone={tone}>{t(name)}</Badge>
}
