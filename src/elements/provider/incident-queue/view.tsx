import { useLayoutEffect, type ReactElement } from 'react'
import type { QueuedIncident } from '../../../contract/api/incident-queue.ts'
import { readQueueFilter, type QueueFilter } from '../../../core/provider/queue/filter.ts'
import { createIncidentQueue } from '../../../core/provider/queue/queue.ts'
import { readPage, writeFilter } from '../../../core/threats/incidents/filter.ts'
import {
  useAttribute,
  useEmit,
  useHost,
  useModel,
  useNavigate,
  useTranslate,
} from '../../runtime/hooks.ts'
import { useKeptStore } from '../../runtime/kept.ts'
import { Card } from '../../ui/controls/card.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { announceIncident } from '../../ui/drill-down/announce-incident.ts'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { CustomerDialog } from '../switching/customer-dialog.tsx'
import type { QueueEvents, QueueProps } from './definition.ts'
import { Filters } from './filters.tsx'
import { Results } from './results.tsx'

export default function IncidentQueuePage(props: QueueProps): ReactElement {
  const t = useTranslate()
  const emit = useEmit<QueueEvents>()
  const host = useHost()
  const navigate = useNavigate()
  const [query, setQuery] = useAttribute('filter', props.filter)
  const model = useModel((session) => createIncidentQueue(session, query))
  useLayoutEffect(() => model.setFilter(query), [model, query])
  const filter = readQueueFilter(query)
  // After the filter, whose change drops the ticks of the rows before.
  useKeptStore(`ticked in queue ${writeFilter(filter)} ${readPage(query)}`, model.$ticked)
  const given = Object.fromEntries(new URLSearchParams(query))
  const [company, incident] = given.incident?.split('.') ?? []

  function write(values: Record<string, string>): void {
    const filter = writeFilter(values)
    setQuery(filter)
    emit('sonde-filter-change', { filter })
  }

  function open({ id, company: { uuid } }: QueuedIncident): void {
    if (!announceIncident(host, { id, company: uuid })) return
    if (navigate(`/incidents/${id}`, { company: uuid }))
      write({ ...given, incident: `${uuid}.${id}` })
  }

  const change = (part: Partial<QueueFilter>): void => write({ ...filter, ...part })
  return (
    <SettingsPage
      title={t('Incident queue')}
      description={t('The incidents of all your customers, worst first')}
    >
      <Card>
        <Stack>
          <Filters model={model} filter={filter} onChange={change} />
          <Results
            model={model}
            onOpen={open}
            onAdversary={(adversary) => write({ adversary })}
            onTurn={(page) => write({ ...filter, page: page > 1 ? String(page) : '' })}
          />
        </Stack>
      </Card>
      {company && incident && (
        <CustomerDialog
          company={company}
          path={`/incidents/${encodeURIComponent(incident)}`}
          onClose={() => write({ ...given, incident: '' })}
          onBack={null}
        />
      )}
    </SettingsPage>
  )
}
