import type { ReactElement } from 'react'
import { defang } from '../../../contract/rules/defang.ts'
import { formatExact } from '../../../core/format/number-formats.ts'
import type { MachineIncident } from '../../../core/threats/machines/event-filter.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { STATE_NAMES } from '../../ui/threats/names.ts'
import { SeverityBadge } from '../../ui/threats/severity-badge.tsx'
import { ThreatBadge } from '../../ui/threats/threat-badge.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { useTimes } from '../incidents/use-times.ts'
import { ShortTable } from './short-table.tsx'

interface IncidentsProps {
  incidents: MachineIncident[]
  onEvidence(incidentId: string): void
  onOpen(path: string): void
}

export function Incidents({ incidents, onEvidence, onOpen }: IncidentsProps): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const { exact } = useTimes()
  const columns: Column<MachineIncident>[] = [
    { header: t('Adversary'), cell: ({ adversary }) => <ThreatName name={adversary} /> },
    {
      header: t('Threat'),
      cell: ({ severity, threat_type, state, allowed }) =>
        allowed ? (
          <Badge>{t('On the allow-list')}</Badge>
        ) : (
          <Row gap={6}>
            <SeverityBadge severity={severity} />
            <ThreatBadge type={threat_type} />
            {state !== 'open' && <Badge>{t(STATE_NAMES[state])}</Badge>}
          </Row>
        ),
    },
    { header: t('First contact'), cell: ({ first_at }) => exact(first_at) },
    { header: t('Last contact'), cell: ({ last_at }) => exact(last_at) },
    { header: t('Contacts'), align: 'end', cell: (one) => formatExact(one.contacts, language) },
    {
      header: t('Actions'),
      align: 'end',
      cell: ({ id, adversary }) => (
        <Row justify="flex-end" css={{ whiteSpace: 'nowrap' }}>
          <Button
            size="small"
            aria-label={t('Show events of {name}', { name: defang(adversary) })}
            onClick={() => onEvidence(id)}
          >
            {t('Show events')}
          </Button>
          <Button
            size="small"
            aria-label={t('Open incident {name}', { name: defang(adversary) })}
            onClick={() => onOpen(`/incidents/${id}`)}
          >
            {t('Open incident')}
          </Button>
        </Row>
      ),
    },
  ]
  return (
    <Panel title={t('Incidents')}>
      <ShortTable
        label={t('Incidents')}
        columns={columns}
        rows={incidents}
        rowKey={({ id }) => id}
        empty={t('It is part of no incident.')}
      />
    </Panel>
  )
}
