import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import { connectionOf } from '../../../../core/collectors/state.ts'
import { createNow } from '../../../../core/runtime/loader/now.ts'
import type { Loader } from '../../../../core/runtime/loader/loader.ts'
import {
  rotateAppliance,
  type Activation,
  type ApplianceState,
} from '../../../../contract/api/appliances.ts'
import { useSession, useTranslate } from '../../../runtime/hooks.ts'
import { CodeBlock } from '../../../ui/controls/code-block.tsx'
import { Loaded } from '../../../ui/controls/loaded.tsx'
import { Skeleton } from '../../../ui/controls/skeleton.tsx'
import { Text } from '../../../ui/controls/text.tsx'
import { useMoment } from '../../../ui/settings/use-moment.ts'
import { Progress } from './progress.tsx'
import { Remedy } from './remedy.tsx'
import { Task } from './task.tsx'

interface ApplianceStartProps {
  collectorId: string
  appliance: ApplianceState
  activation: Loader<Activation>
  command?: string
  /** Fields that the command depends on. */
  children?: ReactNode
}

export function ApplianceStart(props: ApplianceStartProps): ReactElement {
  const { collectorId, appliance, activation, command, children } = props
  const t = useTranslate()
  const session = useSession()
  const moment = useMoment('short')
  const state = connectionOf(appliance, useStore(session.shared(createNow)))
  const heartbeat = state === 'waiting' ? null : appliance.heartbeat
  const titles = {
    waiting: t('Waiting for the appliance'),
    active: t('Appliance connected'),
    silent: t('Appliance disconnected'),
  }

  async function renew(): Promise<void> {
    await session.call(rotateAppliance, { params: { collectorUuid: collectorId } })
    activation.reload()
  }

  const expired = (
    <Remedy
      title={t('The activation code has expired')}
      fix={{ label: t('Get a new code'), run: renew }}
    >
      {t('A new code keeps this collector and its settings.')}
    </Remedy>
  )
  return (
    <Task
      title={t('Start the appliance')}
      text={
        appliance.activated_at
          ? t('The appliance keeps its key, so it starts again without a code.')
          : t('Run this on a machine in your network that stays on. The code works once.')
      }
    >
      {children}
      <Loaded loader={activation} skeleton={<Skeleton height={88} />}>
        {() => (command ? <CodeBlock label={t('Appliance command')} code={command} /> : expired)}
      </Loaded>
      {!appliance.activated_at && (
        <Text muted small>
          {t(
            'If that machine already runs an appliance, add --state with a new folder, and use other ports.',
          )}
        </Text>
      )}
      <Progress state={state} title={titles[state]}>
        {heartbeat
          ? t('Last heard from {host} on {time}.', {
              host: heartbeat.hostname,
              time: moment(heartbeat.at),
            })
          : t('This changes by itself as soon as it connects.')}
      </Progress>
    </Task>
  )
}
