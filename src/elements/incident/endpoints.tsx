import type { ReactElement } from 'react'
import { isDestination, type IncidentCase } from '../../core/incidents/detail.ts'
import { formatExact } from '../../core/rules/number-formats.ts'
import { writeTerms, type SearchTerms } from '../../core/search/search.ts'
import type { Incident, IncidentEndpoint } from '../../core/wire/incidents.ts'
import { useTimes } from '../incidents/use-times.ts'
import { useLanguage, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Link } from '../kit/controls/link.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import type { Column } from '../kit/controls/table.tsx'
import { PagedTable } from '../kit/settings/paged-table.tsx'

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

  const search = (terms: Partial<SearchTerms>): void => onOpen(`/search?${writeTerms(terms)}`)
  const isWithheld = incident.endpoints === null && incident.endpoint_count > 0
  const columns: Column<IncidentEndpoint>[] = [
    {
      header: t('Machine'),
      cell: ({ client, name }) => (
        <Link onClick={() => search({ client })}>{name ? `${name} (${client})` : client}</Link>
      ),
    },
    { header: t('Labels'), cell: ({ labels }) => labels.map(({ name }) => name).join(', ') || '–' },
    { header: t('First contact'), cell: (endpoint) => exact(endpoint.first_contact_at) },
    { header: t('Last contact'), cell: (endpoint) => exact(endpoint.last_contact_at) },
    {
      header: t('Contacts'),
      align: 'end',
      cell: ({ contacts }) => formatExact(contacts, language),
    },
  ]
  return (
    <Panel
      title={t('Affected endpoints')}
      actions={
        isDestination(incident) && (
          <Button size="small" onClick={() => search({ destination: incident.adversary })}>
            {t('Search the traffic')}
          </Button>
        )
      }
    >
      {isWithheld && (
        <Alert>
          {t('Your plan does not include endpoint detail. Upgrade to see the machines.')}
        </Alert>
      )}
      {incident.endpoint_count === 0 && t('No machine has been seen contacting it')}
      {!isWithheld && incident.endpoint_count > 0 && (
        <PagedTable
          label={t('Affected endpoints')}
          list={model.endpoints}
          columns={columns}
          rowKey={({ client }) => client}
        />
      )}
    </Panel>
  )
}
