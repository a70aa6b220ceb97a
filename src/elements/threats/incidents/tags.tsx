import type { ReactElement } from 'react'
import type { Incident } from '../../../contract/api/incidents.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { STATE_NAMES } from '../../ui/threats/names.ts'
import { SeverityBadge } from '../../ui/threats/severity-badge.tsx'
import { ThreatBadge } from '../../ui/threats/threat-badge.tsx'

interface TagsProps {
  incident: Omit<Incident, 'endpoints'>
}

/** Nobody is notified of a muted incident, so a list says why. */
export function MuteReason({ incident }: TagsProps): ReactElement | null {
  const t = useTranslate()
  if (incident.state !== 'muted' || !incident.state_reason) return null
  return (
    <Text muted small css={{ overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' }}>
      {t('Reason: {reason}', { reason: incident.state_reason })}
    </Text>
  )
}

/** Its severity, its types with the most serious first, and what sets it apart from a real, open one. */
export function IncidentTags({ incident }: TagsProps): ReactElement {
  const t = useTranslate()
  const { state } = incident
  const types = new Set([incident.threat_type, ...incident.threat_types])
  // Closed, but with machines that nobody has looked at, is no good news.
  const isSettled = state === 'closed' && !incident.unreviewed_endpoints
  return (
    <>
      {incident.allowed ? (
        <Badge>{t('On the allow-list')}</Badge>
      ) : (
        <>
          <SeverityBadge severity={incident.severity} />
          {[...types].map((type) => (
            <ThreatBadge key={type} type={type} />
          ))}
        </>
      )}
      {state !== 'open' && (
        <Badge tone={isSettled ? 'success' : 'neutral'}>{t(STATE_NAMES[state])}</Badge>
      )}
      {incident.findings_removed_at && <Badge>{t('Findings removed')}</Badge>}
      {!!incident.unreviewed_endpoints && (
        <Badge tone="warning">{t('More machines since closing')}</Badge>
      )}
      {incident.assignee && <Badge>{t('Assigned to {name}', { name: incident.assignee })}</Badge>}
      {incident.test && <Badge tone="info">{t('Test')}</Badge>}
      {incident.sample && <Badge tone="accent">{t('Sample')}</Badge>}
    </>
  )
}
