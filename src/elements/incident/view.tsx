import type { ReactElement } from 'react'
import { createIncidentCase } from '../../core/incidents/detail.ts'
import { nextSteps } from '../../core/rules/next-steps.ts'
import Assistant from '../assistant/view.tsx'
import { useHost, useModel, useTranslate } from '../kit/base/hooks.ts'
import { Button } from '../kit/controls/button.tsx'
import { Card } from '../kit/controls/card.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { useDrillDown } from '../kit/drill-down/use-drill-down.tsx'
import { ShieldIcon } from '../kit/icons/objects.tsx'
import { LoadedSection } from '../kit/settings/loaded-section.tsx'
import { SettingsPage } from '../kit/settings/page.tsx'
import { Contacts } from './contacts.tsx'
import type { IncidentProps } from './definition.ts'
import { Endpoints } from './endpoints.tsx'
import { Evidence } from './evidence.tsx'
import { History } from './history.tsx'
import { columns, steps } from './styles.ts'
import { Summary } from './summary.tsx'

function Case({ id, onOpen }: { id: string; onOpen(path: string): void }): ReactElement {
  const t = useTranslate()
  const model = useModel((session) => createIncidentCase(session, id))
  return (
    <LoadedSection loader={model.detail}>
      {(detail) => (
        <>
          <Summary model={model} incident={detail.incident} />
          <Endpoints model={model} incident={detail.incident} onOpen={onOpen} />
          <div css={columns}>
            <Evidence evidence={detail.evidence} />
            <Panel title={t('What to do now')}>
              <ol css={steps}>
                {nextSteps(detail.incident).map((step) => (
                  <li key={step.id}>{t(step)}</li>
                ))}
              </ol>
            </Panel>
          </div>
          <div css={[columns, { alignItems: 'start' }]}>
            <Stack>
              <Contacts {...detail} />
              <Assistant incidentId={id} />
            </Stack>
            <History model={model} />
          </div>
        </>
      )}
    </LoadedSection>
  )
}

export default function IncidentPage({ incidentId }: Partial<IncidentProps>): ReactElement {
  const t = useTranslate()
  const isInDialog = useHost().localName !== 'sonde-incident'
  const { open, dialog } = useDrillDown()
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
