import type { ReactElement } from 'react'
import type { Incident } from '../../../contract/api/incidents.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { STATE_NAMES } from '../../ui/threats/names.ts'
import { ThreatBadge } from '../../ui/threats/threat-badge.tsx'

interface IncidentTagsProps {
  incident: Omit<Incident, 'endpoints'>
  /** Without it, only the most serious type is named, and no assignee. */
  everyType?: boolean
}

/** An incident's types, the most serious first, and whatever sets it apart from a real, open one. */
export function IncidentTags({ incident, everyType }: IncidentTagsProps): ReactElement {
  const t = useTranslate()
  const { state } = incident
  const types = new Set([incident.threat_type, ...(everyType ? incident.threat_types : [])])
  return (
    <>
      {[...types].map((type) => (
        <ThreatBadge key={type} type={type} />
      ))}
      {state !== 'open' && (
        <Badge tone={state === 'closed' ? 'success' : 'neutral'}>{t(STATE_NAMES[state])}</Badge>
      )}
      {incident.findings_removed_at && <Badge>{t('Findings removed')}</Badge>}
      {!!incident.unreviewed_endpoints && (
        <Badge tone="warning">{t('More machines since closing')}</Badge>
      )}
      {incident.assignee && everyType && (
        <Badge>{t('Assigned to {name}', { name: incident.assignee })}</Badge>
      )}
      {incident.test && <Badge tone="info">{t('Test')}</Badge>}
      {incident.sample && <Badge tone="accent">{t('Sample')}</Badge>}
    </>
  )
}
