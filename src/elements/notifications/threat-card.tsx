import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import { plural } from '../../core/i18n/message.ts'
import { NOTIFICATION_TITLES } from '../../core/notifications/notifications.ts'
import { defang } from '../../core/rules/defang.ts'
import { displayGroupOf } from '../../core/rules/threats.ts'
import { formatRelativeTime } from '../../core/rules/time-formats.ts'
import { DATASET_NAMES } from '../../core/timeline/datasets.ts'
import type { ThreatNotification } from '../../core/wire/notifications.ts'
import { useSession, useTranslate } from '../kit/base/hooks.ts'
import { Text } from '../kit/controls/text.tsx'
import { token } from '../kit/theme/tokens.ts'
import { THREAT_COLORS } from '../kit/theme/tones.ts'
import { NotificationCard } from '../notification-card/card.tsx'
import type { NotificationBadge } from '../notification-card/definition.ts'

export function ThreatCard({ threat }: { threat: ThreatNotification }): ReactElement {
  const t = useTranslate()
  const now = useStore(useSession().shared(createNow))
  const group = displayGroupOf(threat.threat_type)
  const badges: NotificationBadge[] = [
    { label: t(DATASET_NAMES[group]), dot: THREAT_COLORS[group] },
  ]
  if (threat.test) badges.push({ label: t('Test'), tone: 'info' })
  if (threat.sample) badges.push({ label: t('Sample'), tone: 'accent' })
  if (threat.found_afterwards) badges.push({ label: t('Found in earlier traffic') })

  const values = {
    machine: threat.client_name ? `${threat.client_name} (${threat.client})` : threat.client,
    contacts: plural(threat.contacts, { one: '# contact', other: '# contacts' }),
    clients: threat.clients,
  }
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
        {threat.clients > 1
          ? t('{contacts} from {clients} machines, most recently {machine}', values)
          : t('{contacts} from {machine}', values)}
      </Text>
    </NotificationCard>
  )
}
