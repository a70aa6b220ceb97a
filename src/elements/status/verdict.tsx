import { useStore } from '@nanostores/react'
import type { ComponentType, ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import { msg, plural, type Message } from '../../core/i18n/message.ts'
import { formatRelativeTime } from '../../core/rules/time-formats.ts'
import { incidentsPath, type Report } from '../../core/summary/report.ts'
import { isSilent, verdictOf, type Verdict } from '../../core/summary/verdict.ts'
import { useSession, useTranslate } from '../kit/base/hooks.ts'
import { Stack } from '../kit/controls/layout.tsx'
import { Text } from '../kit/controls/text.tsx'
import type { IconProps } from '../kit/icons/icon.tsx'
import {
  CalendarIcon,
  ShieldAlertIcon,
  ShieldCheckIcon,
  ShieldIcon,
} from '../kit/icons/objects.tsx'
import { WarningIcon } from '../kit/icons/status.tsx'
import { tint, token } from '../kit/theme/tokens.ts'
import { figureButton, verdictFacts, verdictIcon, verdictRow, verdictTitle } from './styles.ts'

interface Look {
  color: string
  Icon: ComponentType<IconProps>
  title: Message
  advice: Message
}

const LOOKS: Record<Verdict, Look> = {
  threats: {
    color: token.danger,
    Icon: ShieldAlertIcon,
    title: msg('Threats found'),
    advice: msg('Start with the most severe open incidents.'),
  },
  silent: {
    color: token.warning,
    Icon: WarningIcon,
    title: msg('No data is arriving'),
    advice: msg('Nothing has been seen for over a day. Check that your collectors are running.'),
  },
  handled: {
    color: token.info,
    Icon: ShieldIcon,
    title: msg('No open incidents'),
    advice: msg('Every incident of this period has been closed or muted.'),
  },
  clear: {
    color: token.success,
    Icon: ShieldCheckIcon,
    title: msg('No threats found'),
    advice: msg('Traffic was analysed in this period, and none of it was a threat.'),
  },
  'no-data': {
    color: token.textMuted,
    Icon: CalendarIcon,
    title: msg('No data in this period'),
    advice: msg('There was nothing to analyze. Try another period.'),
  },
}

interface VerdictProps {
  report: Report
  open: (path: string) => void
}

export function VerdictRow({ report, open }: VerdictProps): ReactElement {
  const t = useTranslate()
  const now = useStore(useSession().shared(createNow))
  const verdict = verdictOf(report, now)
  const { color, Icon, title, advice } = LOOKS[verdict]
  const latest = report.latest_event_at
  const outside = report.open_incidents.outside_period
  const hasGoneSilent = verdict === 'threats' && isSilent(report, now)
  return (
    <div part="verdict" css={verdictRow}>
      <span css={[verdictIcon, { color, background: tint(color, 10) }]}>
        <Icon size={28} />
      </span>
      <Stack role="status" gap={2}>
        <h2 css={verdictTitle}>{t(title)}</h2>
        {hasGoneSilent ? (
          <Text css={{ color: token.warning, fontWeight: 500 }}>{t(LOOKS.silent.advice)}</Text>
        ) : (
          <Text muted>
            {t(
              verdict === 'silent' && !latest
                ? msg('Connect a collector or upload a log.')
                : advice,
            )}
          </Text>
        )}
      </Stack>
      <div css={verdictFacts}>
        {latest && (
          <span css={{ color: token.textMuted }}>
            {t('Latest data: {when}', { when: t(formatRelativeTime(Date.parse(latest), now)) })}
          </span>
        )}
        {outside > 0 && (
          <button
            type="button"
            css={figureButton}
            onClick={() => open(incidentsPath(report, { state: 'open', from: '', to: '' }))}
          >
            {t(
              plural(outside, {
                one: '# open incident outside this period',
                other: '# open incidents outside this period',
              }),
            )}
          </button>
        )}
      </div>
    </div>
  )
}
