import type { ReactElement } from 'react'
import type { Incident } from '../../core/wire/incidents.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Badge } from '../kit/controls/badge.tsx'
import { STATE_NAMES } from '../kit/threats/names.ts'
import { ThreatBadge } from '../kit/threats/threat-badge.tsx'

/** An incident's type, and whatever sets it apart from a real, open one. */
export function IncidentTags({ incident }: { incident: Incident }): ReactElement {
  const t = useTranslate()
  const { state } = incident
  return (
    <>
      <ThreatBadge type={incident.threat_type} />
      {state !== 'open' && (
        <Badge tone={state === 'closed' ? 'success' : 'neutral'}>{t(STATE_NAMES[state])}</Badge>
      )}
      {incident.test && <Badge tone="info">{t('Test')}</Badge>}
      {incident.sample && <Badge tone="accent">{t('Sample')}</Badge>}
    </>
  )
}
