import { useStore } from '@nanostores/react'
import type { ComponentType, ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import { createStatus, verdictOf, type Status, type Verdict } from '../../core/dashboard/status.ts'
import { msg, type Message } from '../../core/i18n/message.ts'
import { formatNumber } from '../../core/rules/number-formats.ts'
import { formatRelativeTime } from '../../core/rules/time-formats.ts'
import { useLanguage, useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Card } from '../kit/controls/card.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import { Text } from '../kit/controls/text.tsx'
import type { IconProps } from '../kit/icons/icon.tsx'
import { CalendarIcon, ShieldAlertIcon, ShieldCheckIcon } from '../kit/icons/objects.tsx'
import { WarningIcon } from '../kit/icons/status.tsx'
import { textSize, tint, token } from '../kit/theme/tokens.ts'
import { figures, verdictIcon } from './styles.ts'

interface VerdictLook {
  color: string
  Icon: ComponentType<IconProps>
  title: Message
  advice: Message
}

const VERDICTS: Record<Verdict, VerdictLook> = {
  threats: {
    color: token.danger,
    Icon: ShieldAlertIcon,
    title: msg('Threats found'),
    advice: msg('The notifications below name the machines to check first.'),
  },
  clear: {
    color: token.success,
    Icon: ShieldCheckIcon,
    title: msg('No threats found'),
    advice: msg('No traffic in this period matched your threat indicators.'),
  },
  silent: {
    color: token.warning,
    Icon: WarningIcon,
    title: msg('No data is arriving'),
    advice: msg('Nothing has been seen for over a day. Check that your collectors are running.'),
  },
  'no-data': {
    color: token.textMuted,
    Icon: CalendarIcon,
    title: msg('No data in this period'),
    advice: msg('There was nothing to analyze. Try another period.'),
  },
}

function Summary({ status }: { status: Status }): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const now = useStore(useSession().shared(createNow))
  const { color, Icon, title, advice } = VERDICTS[verdictOf(status, now)]
  const { threats, events, latestEventAt } = status
  const facts = [
    [t('Threat contacts'), formatNumber(threats, language)],
    [t('Events analyzed'), formatNumber(events, language)],
    [t('Latest data'), latestEventAt ? t(formatRelativeTime(latestEventAt, now)) : t('Never')],
  ]
  return (
    <Row gap={16}>
      <span css={[verdictIcon, { color, background: tint(color, 10) }]}>
        <Icon size={28} />
      </span>
      <Stack role="status" gap={2} css={{ flex: '1 1 200px' }}>
        <h2 css={{ fontSize: textSize(20) }}>{t(title)}</h2>
        <Text muted>{t(advice)}</Text>
      </Stack>
      <dl css={figures}>
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Row>
  )
}

export function Headline(): ReactElement {
  const loader = useModel(createStatus)
  return (
    <Card part="card headline">
      <Loaded loader={loader} skeleton={<Skeleton height={56} />}>
        {(status) => <Summary status={status} />}
      </Loaded>
    </Card>
  )
}
