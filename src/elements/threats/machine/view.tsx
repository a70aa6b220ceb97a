import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import type { MachineDetail } from '../../../contract/api/machines.ts'
import { createMachinePage, type MachinePage } from '../../../core/threats/machines/detail.ts'
import { useHost, useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { MonitorIcon } from '../../ui/icons/objects.tsx'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { usePlanIncludes } from '../../ui/settings/use-plan-includes.ts'
import { NotInPlan } from '../machines/not-in-plan.tsx'
import type { MachineProps } from './definition.ts'
import { Destinations } from './destinations.tsx'
import { Events } from './events.tsx'
import { History } from './history.tsx'
import { Incidents } from './incidents.tsx'
import { MachineLeads } from './leads.tsx'
import { Summary } from './summary.tsx'

interface PanelsProps {
  model: MachinePage
  machine: MachineDetail
  onOpen(path: string): void
}

function Panels({ model, machine, onOpen }: PanelsProps): ReactElement {
  const [incidentId, setIncidentId] = useKept(`evidence of ${machine.id}`, '')
  const events = useRef<HTMLDivElement>(null)

  function showEvidence(id: string): void {
    setIncidentId(id)
    events.current?.focus({ preventScroll: true })
    events.current?.scrollIntoView()
  }

  return (
    <>
      <Summary model={model} machine={machine} onOpen={onOpen} />
      <Incidents incidents={machine.incidents} onEvidence={showEvidence} onOpen={onOpen} />
      <MachineLeads machine={machine.id} onOpen={onOpen} />
      <History machine={machine} />
      <Destinations model={model} onOpen={onOpen} />
      <div ref={events} tabIndex={-1} css={{ scrollMarginTop: 80, '&&': { outline: 'none' } }}>
        <Events {...{ machine, incidentId, onOpen }} onChoose={setIncidentId} />
      </div>
    </>
  )
}

function Machine({ id, onOpen }: { id: string; onOpen(path: string): void }): ReactElement {
  const t = useTranslate()
  const model = useModel((session) => createMachinePage(session, id))
  if (useStore(model.detail.$state).error?.status === 404) {
    return (
      <Card role="status">
        <EmptyState icon={<MonitorIcon size={24} />} title={t('This machine was not found')}>
          {t(
            'It may belong to another company, its data may have been removed, or a later log may have shown which machine held its address.',
          )}
        </EmptyState>
      </Card>
    )
  }
  return (
    <LoadedSection loader={model.detail}>
      {(machine) => <Panels model={model} machine={machine} onOpen={onOpen} />}
    </LoadedSection>
  )
}

export default function MachineView({ machineId }: Partial<MachineProps>): ReactElement {
  const t = useTranslate()
  const isInDialog = useHost().localName !== 'sonde-machine'
  const isInPlan = usePlanIncludes('endpoint-detail') ?? true
  const { open, dialog } = useDrillDown('machine')
  return (
    <SettingsPage
      title={t('Machine')}
      actions={
        !isInDialog && (
          <Button size="small" onClick={() => open('/machines')}>
            {t('All machines')}
          </Button>
        )
      }
    >
      {!isInPlan ? (
        <NotInPlan onOpen={open} />
      ) : machineId ? (
        <Machine key={machineId} id={machineId} onOpen={open} />
      ) : (
        <Card>
          <EmptyState icon={<MonitorIcon size={24} />} title={t('No machine is chosen')}>
            {t('Choose one from the list of machines.')}
          </EmptyState>
        </Card>
      )}
      {dialog}
    </SettingsPage>
  )
}
