import type { ReactElement } from 'react'
import { isDestination, type IncidentCase } from '../../../core/threats/incidents/detail.ts'
import { formatExact } from '../../../core/format/number-formats.ts'
import { adversaryFilter, momentPath, searchPath } from '../../../core/threats/search/filter.ts'
import { SPEAKS_FOR_MANY } from '../../../contract/rules/machine-text.ts'
import type { Incident, IncidentEndpoint } from '../../../contract/api/incidents.ts'
import { Mention } from '../incidents/mention.tsx'
import { useTimes } from '../incidents/use-times.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { PagedTable } from '../../ui/settings/paged-table.tsx'

interface EndpointsProps {
  model: IncidentCase
  incident: Incident
  onOpen(path: string): void
}

export function Endpoints({ model, incident, onOpen }: EndpointsProps): ReactElement | null {
  const t = useTranslate()
  const language = useLanguage()
  const { exact } = useTimes()
  if (incident.threat_type === 'Unusual Login' && incident.endpoint_count === 0) return null

  const moment = (machine: IncidentEndpoint, at: string): ReactElement => (
    <Link onClick={() => onOpen(momentPath(machine, at))}>{exact(at)}</Link>
  )
  const isWithheld = incident.endpoints === null && incident.endpoint_count > 0
  const columns: Column<IncidentEndpoint>[] = [
    {
      header: t('Machine'),
      cell: (machine) => <Mention machine={machine} onOpen={onOpen} />,
    },
    { header: t('Labels'), cell: ({ labels }) => labels.map(({ name }) => name).join(', ') || '–' },
    { header: t('First contact'), cell: (endpoint) => moment(endpoint, endpoint.first_contact_at) },
    { header: t('Last contact'), cell: (endpoint) => moment(endpoint, endpoint.last_contact_at) },
    {
      header: t('Contacts'),
      align: 'end',
      cell: ({ contacts }) => formatExact(contacts, language),
    },
  ]
  return (
    <Panel
      title={t('Affected machines')}
      description={
        !!incident.endpoints?.length &&
        t('Choose a time to see what the machine did before and after.')
      }
      actions={
        isDestination(incident) && (
          <Button
            size="small"
            onClick={() =>
              onOpen(searchPath(adversaryFilter(incident.adversary, incident.first_contact_at)))
            }
          >
            {t('Search the traffic')}
          </Button>
        )
      }
    >
      {isWithheld && (
        <Alert>
          {t('Your plan does not include machine detail. Upgrade to see the machines.')}
        </Alert>
      )}
      {incident.endpoints?.some((machine) => machine.speaks_for_many) && (
        <Alert>{t(SPEAKS_FOR_MANY)}</Alert>
      )}
      {incident.endpoint_count === 0 && t('No machine has been seen contacting it')}
      {!isWithheld && incident.endpoint_count > 0 && (
        <PagedTable
          label={t('Affected machines')}
          keptAs={`machines of ${incident.id}`}
          list={model.endpoints}
          columns={columns}
          rowKey={({ machine_id }) => machine_id}
        />
      )}
    </Panel>
  )
}
