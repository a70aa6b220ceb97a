import type { ReactElement } from 'react'
import type { Inherited, PolicyKind } from '../../../contract/api/policy.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Text } from '../../ui/controls/text.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import { ThreatName } from '../../ui/threats/threat-name.tsx'

export const KIND_NAMES: Record<PolicyKind, Message> = {
  feed: msg('Feed'),
  indicators: msg('Entered indicators'),
  list: msg('Uploaded file'),
  allowed: msg('Allow-list'),
  autopilot: msg('Autopilot'),
}

export function PartName({ kind, name }: Pick<Inherited, 'kind' | 'name'>): ReactElement {
  const t = useTranslate()
  if (kind === 'allowed') return <ThreatName name={name} />
  return <bdi>{kind === 'feed' || kind === 'list' ? name : t(KIND_NAMES[kind])}</bdi>
}

export function ExceptionNote(exception: NonNullable<Inherited['exception']>): ReactElement {
  const t = useTranslate()
  const moment = useMoment('short')
  return (
    <div css={{ overflowWrap: 'anywhere' }}>
      {exception.reason && <bdi>{exception.reason}</bdi>}
      <Text muted small>
        {t('Made by {name} on {date}', {
          name: exception.created_by,
          date: moment(exception.created_at),
        })}
      </Text>
    </div>
  )
}
