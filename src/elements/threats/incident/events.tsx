import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import { controllerSearches } from '../../../core/threats/incidents/controller-searches.ts'
import type { IncidentCase } from '../../../core/threats/incidents/detail.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { EventsPanel } from '../search/events-panel.tsx'

interface EventsProps {
  model: IncidentCase
  onOpen(path: string): void
}

export default function Events({ model, onOpen }: EventsProps): ReactElement | null {
  const t = useTranslate()
  const { data } = useStore(model.traffic.$state)
  if (!data?.search) return null
  const panel = (search: string, title?: ReactNode): ReactElement => (
    <EventsPanel
      key={search}
      filter={search}
      title={title}
      onOpen={onOpen}
      actions={
        <Button size="small" onClick={() => onOpen(`/search?${search}`)}>
          {t('Open in search')}
        </Button>
      }
    />
  )
  return (
    <>
      {controllerSearches(data).map(({ name, search }) =>
        panel(
          search,
          <>
            {t('Resolved, and so may be the controller')}: <ThreatName name={name} />
          </>,
        ),
      )}
      {panel(data.search)}
    </>
  )
}
