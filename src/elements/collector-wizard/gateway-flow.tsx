import type { ReactElement } from 'react'
import type { Gateway } from '../../core/wire/gateways.ts'
import { createGatewaySetup, type SetupStep } from '../../core/wizard/gateway-setup.ts'
import { useEmit, useModel, useTranslate } from '../kit/base/hooks.ts'
import { Card } from '../kit/controls/card.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import { Steps } from '../kit/controls/steps.tsx'
import { GlobeIcon, LockIcon, ServerIcon } from '../kit/icons/objects.tsx'
import type { CollectorWizardEvents } from './definition.ts'
import { GatewayConfigure } from './gateway-configure.tsx'
import { GatewayCreate } from './gateway-create.tsx'
import { Point } from './point.tsx'
import type { ScreenProps } from './screen.ts'
import { withAside } from './styles.ts'
import { Title } from './title.tsx'

function GatewayFacts(): ReactElement {
  const t = useTranslate()
  return (
    <ul part="help" css={{ display: 'grid', gap: 24, padding: '8px 0', listStyle: 'none' }}>
      <Point icon={<GlobeIcon />} title={t('A resolver that takes notes')}>
        {t('The gateway answers DNS queries as usual and checks each name against known threats.')}
      </Point>
      <Point icon={<LockIcon />} title={t('Only metadata')}>
        {t('It sees which names are looked up, never the content of your traffic.')}
      </Point>
      <Point icon={<ServerIcon />} title={t('Only your addresses')}>
        {t('Machines behind one router share its address, so they show as one.')}
      </Point>
    </ul>
  )
}

export function GatewayFlow(screen: ScreenProps): ReactElement {
  const t = useTranslate()
  const emit = useEmit<CollectorWizardEvents>()
  const setup = useModel((session) => createGatewaySetup(session, screen.firstRun))

  function onSaved(gateway: Gateway): void {
    setup.configure(gateway)
    emit('sonde-collector-saved', { id: gateway.id, name: gateway.name })
  }

  function draw(step: SetupStep): ReactElement {
    const creating = step.name === 'create'
    return (
      <Stack gap={24}>
        <Row justify="space-between" gap={16}>
          <Title key={step.name}>
            {creating ? t('Create a gateway') : t('Configure your gateway')}
          </Title>
          <Steps
            label={t('Setup steps')}
            steps={[t('Create'), t('Configure')]}
            current={creating ? 0 : 1}
          />
        </Row>
        <div css={withAside}>
          <Card>
            {creating ? (
              <GatewayCreate {...screen} existing={step.gateway} onSaved={onSaved} />
            ) : (
              <GatewayConfigure {...screen} gateway={step.gateway} setup={setup} />
            )}
          </Card>
          <GatewayFacts />
        </div>
      </Stack>
    )
  }

  return (
    <Loaded loader={setup} skeleton={<Skeleton height={400} />}>
      {draw}
    </Loaded>
  )
}
