import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import type { QueuedIncident } from '../../../contract/api/incident-queue.ts'
import { plural } from '../../../contract/i18n/message.ts'
import { defang } from '../../../contract/rules/defang.ts'
import { useTranslate, type Translate } from '../../runtime/hooks.ts'
import { IncidentTags, MuteReason } from '../../threats/incidents/tags.tsx'
import { useTimes } from '../../threats/incidents/use-times.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ChevronRightIcon } from '../../ui/icons/actions.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { tint, token } from '../../ui/theme/tokens.ts'
import { ThreatName } from '../../ui/threats/threat-name.tsx'

interface QueueRowProps {
  incident: QueuedIncident
  isSelected: boolean
  onToggle(): void
  onOpen(): void
  onAdversary(): void
}

const row = css`
  display: flex;
  align-items: center;
  gap: 12px;
  margin-inline: -8px;
  padding: 10px 8px;
  border-top: 1px solid ${token.border};
  overflow-wrap: anywhere;
  &:focus-within {
    background: ${tint(token.accent, 4)};
  }
  input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: ${token.accent};
  }
`

const facts = css`
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 2fr) minmax(0, 4fr) minmax(0, 2fr);
  align-items: center;
  gap: 4px 16px;
  ${upTo.narrow} {
    grid-template-columns: minmax(0, 1fr);
  }
`

function machinesOf({ machines, endpoint_count: count }: QueuedIncident, t: Translate): string {
  const machine = machines?.[0]
  if (count === 0) return t('No machine')
  if (!machine) return t(plural(count, { one: '# machine', other: '# machines' }))
  return count === 1 ? machine : t('{machine} and {others} more', { machine, others: count - 1 })
}

export function QueueRow(props: QueueRowProps): ReactElement {
  const { incident, isSelected, onToggle, onOpen, onAdversary } = props
  const { company, companies_touched: touched, last_contact_at: last } = incident
  const t = useTranslate()
  const times = useTimes()
  const name = t('{adversary} at {company}', {
    adversary: defang(incident.adversary),
    company: company.name,
  })
  return (
    <li part="incident" css={row}>
      <input
        type="checkbox"
        part="checkbox"
        aria-label={t('Select {name}', { name })}
        disabled={!incident.writable}
        checked={isSelected}
        onChange={onToggle}
      />
      <div css={facts}>
        <strong part="company">{company.name}</strong>
        <Stack gap={4}>
          <span>
            <ThreatName name={incident.adversary} />
          </span>
          <Row gap={6}>
            <IncidentTags incident={incident} />
            {touched > 1 && (
              <Link css={{ minHeight: 24 }} onClick={onAdversary}>
                {t('At {count} customers', { count: touched })}
              </Link>
            )}
          </Row>
          <MuteReason incident={incident} />
        </Stack>
        <Stack gap={2}>
          <Text>{machinesOf(incident, t)}</Text>
          <Text muted small>
            <time dateTime={last} title={times.exact(last)}>
              {times.relative(last)}
            </time>
          </Text>
        </Stack>
      </div>
      <Button
        data-row-button
        size="small"
        aria-label={t('Investigate {name}', { name })}
        css={{ flex: 'none', [upTo.narrow]: { padding: '4px 7px' } }}
        onClick={onOpen}
      >
        <span css={{ [upTo.narrow]: { display: 'none' } }}>{t('Investigate')}</span>
        <ChevronRightIcon />
      </Button>
    </li>
  )
}
