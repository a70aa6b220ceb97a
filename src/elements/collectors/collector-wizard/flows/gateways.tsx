import type { ReactElement } from 'react'
import { createGatewaySetup } from '../../../../core/collectors/wizard/gateway-setup.ts'
import { useModel, useTranslate } from '../../../runtime/hooks.ts'
import { GlobeIcon, LockIcon, ServerIcon } from '../../../ui/icons/objects.tsx'
import { Flow } from '../configure/flow.tsx'
import { GatewayCreate } from '../configure/gateway-create.tsx'
import { HelpCards } from '../help-cards.tsx'
import { Point } from '../point.tsx'
import type { ScreenProps } from '../screen.ts'

function GatewayFacts(): ReactElement {
  const t = useTranslate()
  return (
    <ul part="facts" css={{ display: 'grid', gap: 24, padding: '8px 0', listStyle: 'none' }}>
      <Point icon={<GlobeIcon />} title={t('A resolver that takes notes')}>
        {t('The gateway answers DNS queries as usual and checks each name against known threats.')}
      </Point>
      <Point icon={<LockIcon />} title={t('Only metadata')}>
        {t('It sees which names are looked up, never the content of your traffic.')}
      </Point>
      <Point icon={<ServerIcon />} title={t('Only your addresses and devices')}>
        {t('Machines behind one router share its address, so they show as one.')}
      </Point>
    </ul>
  )
}

export default function GatewayFlow(screen: ScreenProps): ReactElement {
  const t = useTranslate()
  const setup = useModel((session) => createGatewaySetup(session, screen.firstRun))
  return (
    <Flow
      screen={screen}
      setup={setup}
      words={{
        create: t('Create a gateway'),
        edit: t('Edit your gateway'),
        configure: t('Configure your gateway'),
        addAnother: t('Add another gateway'),
      }}
      form={(existing, onSaved) => (
        <GatewayCreate {...{ ...screen, existing, onSaved }} $names={setup.$names} />
      )}
      aside={
        <>
          <GatewayFacts />
          <HelpCards articleId="gateways" />
        </>
      }
    />
  )
}
