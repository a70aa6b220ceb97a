import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import { defang } from '../../../contract/rules/defang.ts'
import { formatNumber } from '../../../core/format/number-formats.ts'
import type { Incident } from '../../../contract/api/incidents.ts'
import { useLanguage, useTranslate, type Translate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ChevronRightIcon } from '../../ui/icons/actions.tsx'
import { MonitorIcon } from '../../ui/icons/objects.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { token } from '../../ui/theme/tokens.ts'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { MACHINE, Mention } from './mention.tsx'
import { IncidentTags, MuteReason } from './tags.tsx'
import { useTimes } from './use-times.ts'

interface IncidentRowsProps {
  label: string
  incidents: Incident[]
  /** Gets the portal path of an incident or a machine. */
  onOpen(path: string): void
  /** With it, each row has a checkbox. */
  selection?: { ids: string[]; onChange(ids: string[]): void }
}

const row = css`
  display: flex;
  align-items: center;
  gap: 12px;
  padding: 12px 0;
  border-top: 1px solid ${token.border};
  break-inside: avoid;
  input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: ${token.accent};
    cursor: pointer;
  }
`

const facts = css`
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  align-items: center;
  gap: 6px 16px;
  ${upTo.narrow} {
    grid-template-columns: minmax(0, 1fr);
  }
`

/** Only those that pass the list's filter. */
function machinesOf(
  incident: Incident,
  t: Translate,
  onOpen: (path: string) => void,
): ReactElement | string {
  const count = incident.matching_endpoint_count ?? incident.endpoint_count
  const busiest = (incident.matching_endpoints ?? incident.endpoints)?.[0]
  if (count === 0) return t('No machine')
  if (!busiest) return t(plural(count, { one: '# machine', other: '# machines' }))
  const sentence =
    count === 1
      ? MACHINE
      : t('{machine} and {others} more', { machine: MACHINE, others: count - 1 })
  return <Mention machine={busiest} sentence={sentence} onOpen={onOpen} />
}

function contactsOf(incident: Incident, t: Translate, language: string): string {
  const { contacts, matching_contacts: matching = contacts } = incident
  if (contacts === 0) return t('No contact')
  if (contacts === 1) return t('1 contact')
  const count = formatNumber(contacts, language)
  return matching === contacts
    ? t('{count} contacts', { count })
    : t('{matching} of {count} contacts', { matching: formatNumber(matching, language), count })
}

export function IncidentRows(props: IncidentRowsProps): ReactElement {
  const { label, incidents, onOpen, selection } = props
  const t = useTranslate()
  const language = useLanguage()
  const times = useTimes()

  function toggle(id: string): void {
    const ids = selection?.ids ?? []
    selection?.onChange(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])
  }

  return (
    <ul aria-label={label} css={{ margin: 0, padding: 0, listStyle: 'none' }}>
      {incidents.map((incident) => {
        const { id, last_contact_at: last } = incident
        const name = defang(incident.adversary)
        return (
          <li key={id} part="incident" css={row}>
            {selection && (
              <input
                type="checkbox"
                part="checkbox"
                aria-label={t('Select {name}', { name })}
                checked={selection.ids.includes(id)}
                onChange={() => toggle(id)}
              />
            )}
            <div css={facts}>
              <Stack gap={4}>
                <strong>
                  <ThreatName name={incident.adversary} />
                </strong>
                <Row gap={6}>
                  <IncidentTags incident={incident} />
                </Row>
                <MuteReason incident={incident} />
              </Stack>
              <Stack gap={2}>
                <Text css={{ display: 'flex', gap: 6, overflowWrap: 'anywhere' }}>
                  <MonitorIcon css={{ flex: 'none', marginTop: 2, color: token.textMuted }} />
                  {machinesOf(incident, t, onOpen)}
                </Text>
                <Text muted small>
                  {contactsOf(incident, t, language)}
                  {' · '}
                  <time dateTime={last} title={times.exact(last)}>
                    {times.relative(last)}
                  </time>
                </Text>
              </Stack>
            </div>
            <Button
              size="small"
              aria-label={t('Investigate {name}', { name })}
              css={{ flex: 'none', [upTo.narrow]: { padding: '4px 7px' } }}
              onClick={() => onOpen(`/incidents/${id}`)}
            >
              <span css={{ [upTo.narrow]: { display: 'none' } }}>{t('Investigate')}</span>
              <ChevronRightIcon />
            </Button>
          </li>
        )
      })}
    </ul>
  )
}
