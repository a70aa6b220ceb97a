import { useStore } from '@nanostores/react'
import { Suspense, type ReactElement } from 'react'
import { createIncidentCase } from '../../../core/threats/incidents/detail.ts'
import Assistant from '../assistant/view.tsx'
import { useEmit, useHost, useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKeptStore } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { ShieldIcon } from '../../ui/icons/objects.tsx'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { columns } from '../../ui/theme/columns.ts'
import { Contacts } from './contacts.tsx'
import type { IncidentProps } from './definition.ts'
import { Endpoints } from './endpoints.tsx'
import { Evidence } from './evidence.tsx'
import { History } from './history.tsx'
import { NextSteps } from './next-steps.tsx'
import { Summary } from './summary.tsx'
import { Threat } from './threat.tsx'

const Traffic = lazyView(() => import('./traffic.tsx'))
const Events = lazyView(() => import('./events.tsx'))

function Case({ id, onOpen }: { id: string; onOpen(path: string): void }): ReactElement {
  const t = useTranslate()
  const emit = useEmit()
  const model = useModel((session) =>
    createIncidentCase(session, id, (change) => {
      const company = session.$company.get()?.uuid ?? ''
      emit('sonde-incident-change', { incidents: [{ id, company }], ...change })
    }),
  )
  useKeptStore(`traffic of ${id}`, model.$chosen)
  if (useStore(model.detail.$state).error?.status === 404) {
    return (
      <Card role="status">
        <EmptyState icon={<ShieldIcon size={24} />} title={t('This incident was not found')}>
          {t('It may belong to another company, or the data behind it may have been removed.')}
        </EmptyState>
      </Card>
    )
  }
  return (
    <LoadedSection loader={model.detail}>
      {(detail) =>
        detail.incident.findings_removed_at ? (
          <>
            <Summary model={model} incident={detail.incident} />
            <History model={model} id={id} />
          </>
        ) : (
          <>
            <Summary model={model} incident={detail.incident} />
            <div css={columns}>
              <Stack>
                <Threat threat={detail.threat} />
                <Evidence id={id} evidence={detail.evidence} onOpen={onOpen} />
                <Suspense>
                  <Traffic model={model} evidence={detail.evidence} />
                </Suspense>
              </Stack>
              <Stack>
                <NextSteps steps={detail.next_steps} />
                <Assistant incidentId={id} />
                <History model={model} id={id} />
              </Stack>
            </div>
            <Endpoints model={model} incident={detail.incident} onOpen={onOpen} />
            {detail.incident.contacts > 0 && <Contacts {...detail} />}
            <Suspense>
              <Events model={model} onOpen={onOpen} />
            </Suspense>
          </>
        )
      }
    </LoadedSection>
  )
}

export default function IncidentPage({ incidentId }: Partial<IncidentProps>): ReactElement {
  const t = useTranslate()
  const isInDialog = useHost().localName !== 'sonde-incident'
  const { open, dialog } = useDrillDown('incident')
  return (
    <SettingsPage
      title={t('Incident')}
      actions={
        !isInDialog && (
          <Button size="small" onClick={() => open('/incidents')}>
            {t('All incidents')}
          </Button>
        )
      }
    >
      {incidentId ? (
        <Case key={incidentId} id={incidentId} onOpen={open} />
      ) : (
        <Card>
          <EmptyState icon={<ShieldIcon size={24} />} title={t('No incident is chosen')}>
            {t('Choose one from the list of incidents.')}
          </EmptyState>
        </Card>
      )}
      {dialog}
    </SettingsPage>
  )
}
