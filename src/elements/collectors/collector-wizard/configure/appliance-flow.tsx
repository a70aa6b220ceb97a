import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { unusedName } from '../../../../core/collectors/names.ts'
import { createApplianceSetup } from '../../../../core/collectors/wizard/appliance-setup.ts'
import {
  createDeviceCatalogue,
  devicesFor,
} from '../../../../core/collectors/wizard/device-choices.ts'
import type { NamedPurpose } from '../../../../core/collectors/wizard/purposes.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { Loaded } from '../../../ui/controls/loaded.tsx'
import { Skeleton } from '../../../ui/controls/skeleton.tsx'
import { LockIcon, ServerIcon } from '../../../ui/icons/objects.tsx'
import { HelpCards } from '../help-cards.tsx'
import { Point } from '../point.tsx'
import type { ScreenProps } from '../screen.ts'
import { ApplianceCreate } from './appliance-create.tsx'
import { Flow } from './flow.tsx'

interface ApplianceFlowProps extends NamedPurpose {
  screen: ScreenProps
}

export function ApplianceFlow({ screen, purpose, name }: ApplianceFlowProps): ReactElement {
  const t = useTranslate()
  const setup = useModel(
    (session) => createApplianceSetup(session, purpose, screen.firstRun),
    [purpose],
  )
  const catalogue = useSession().shared(createDeviceCatalogue)
  const devices = devicesFor(useStore(catalogue.$state).data, purpose)
  const deviceId = useStore(setup.$state).data?.collector?.device
  const names = useStore(setup.$names)
  const guide = devices.find(({ id }) => id === deviceId)?.url

  return (
    <Flow
      screen={screen}
      setup={setup}
      words={{
        create: t('Create an appliance'),
        edit: t('Edit your appliance'),
        configure: t('Configure your appliance'),
        addAnother: t('Add another appliance'),
      }}
      form={(existing, onSaved) => (
        <Loaded loader={catalogue} skeleton={<Skeleton height={320} />}>
          {() => (
            <ApplianceCreate
              suggestedName={unusedName(t(name), names)}
              {...{ screen, purpose, devices, existing, onSaved }}
            />
          )}
        </Loaded>
      )}
      aside={
        <>
          <ul part="facts" css={{ display: 'grid', gap: 24, padding: '8px 0', listStyle: 'none' }}>
            <Point icon={<ServerIcon />} title={t(name)}>
              {t('The appliance is one command, run on a machine in your network.')}
            </Point>
            <Point icon={<LockIcon />} title={t('Only metadata')}>
              {t('It sends who contacted what, never the content of your traffic.')}
            </Point>
          </ul>
          <HelpCards articleId={deviceId ?? 'virtual-appliance'} url={guide} />
        </>
      }
    />
  )
}
