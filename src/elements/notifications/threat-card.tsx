import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import { msg, plural, type Message } from '../../core/i18n/message.ts'
import { NOTIFICATION_TITLES } from '../../core/notifications/notifications.ts'
import { defang } from '../../core/rules/defang.ts'
import { displayGroupOf, isContactType } from '../../core/rules/threats.ts'
import { formatRelativeTime } from '../../core/rules/time-formats.ts'
import { DATASET_NAMES } from '../../core/timeline/datasets.ts'
import type { ThreatNotification } from '../../core/wire/notifications.ts'
import { useSession, useTranslate } from '../kit/base/hooks.ts'
import { Text } from '../kit/controls/text.tsx'
import { token } from '../kit/theme/tokens.ts'
import { THREAT_COLORS } from '../kit/theme/tones.ts'
import { NotificationCard } from '../notification-card/card.tsx'
import type { NotificationBadge } from '../notification-card/definition.ts'

function summaryOf({
  threat_type,
  contacts: count,
  client,
  client_name,
  clients,
}: ThreatNotification): Message {
  if (threat_type === 'Unusual Login') {
    return plural(count, { one: '# unusual sign-in', other: '# unusual sign-ins' })
  }
  if (clients === 0) return msg('No machine has been seen contacting it')
  const contacts = plural(count, { one: '# contact', other: '# contacts' })
  if (client === null) {
    const machine = plural(clients, { one: '# machine', other: '# machines' })
    return msg('{contacts} from {machine}', { contacts, machine })
  }
  const machine = client_name ? `${client_name} (${client})` : client
  return clients > 1
    ? msg('{contacts} from {clients} machines, most recently {machine}', {
        contacts,
        clients,
        machine,
      })
    : msg('{contacts} from {machine}', { contacts, machine })
}

export function ThreatCard({ threat }: { threat: ThreatNotification }): ReactElement {
  const t = useTranslate()
  const now = useStore(useSession().shared(createNow))
  const group = isContactType(threat.threat_type) && displayGroupOf(threat.threat_type)
  const badges: NotificationBadge[] = group
    ? [{ label: t(DATASET_NAMES[group]), dot: THREAT_COLORS[group] }]
    : []
  if (threat.test) badges.push({ label: t('Test'), tone: 'info' })
  if (threat.sample) badges.push({ label: t('Sample'), tone: 'accent' })
  if (threat.found_afterwards) badges.push({ label: t('Found in earlier traffic') })

  return (
    <NotificationCard
      id={threat.id}
      tone={threat.test ? 'info' : 'danger'}
      title={t(NOTIFICATION_TITLES[threat.threat_type])}
      time={t(formatRelativeTime(Date.parse(threat.contacted_at), now))}
      badges={badges}
    >
      <code css={{ color: token.text, overflowWrap: 'anywhere' }}>
        {defang(threat.destination)}
      </code>
      <Text muted small>
        {t(summaryOf(threat))}
      </Text>
    </NotificationCard>
  )
}
