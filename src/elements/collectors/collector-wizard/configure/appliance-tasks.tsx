import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { string } from 'superstruct'
import type { ApplianceState } from '../../../../contract/api/appliances.ts'
import {
  applianceLines,
  validateApplianceAddress,
} from '../../../../core/collectors/wizard/appliance-lines.ts'
import {
  createActivationWatch,
  type WatchedCollector,
} from '../../../../core/collectors/wizard/collector-watch.ts'
import {
  createDeviceCatalogue,
  devicesFor,
} from '../../../../core/collectors/wizard/device-choices.ts'
import { createWizardNotes } from '../../../../core/collectors/wizard/notes.ts'
import { TEST_ADVICE } from '../../../../core/collectors/wizard/test-advice.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { CodeBlock } from '../../../ui/controls/code-block.tsx'
import { Field } from '../../../ui/controls/field.tsx'
import { Link } from '../../../ui/controls/link.tsx'
import { Loaded } from '../../../ui/controls/loaded.tsx'
import { Text } from '../../../ui/controls/text.tsx'
import { ApplianceStart } from './appliance-start.tsx'
import { Arrivals } from './arrivals.tsx'
import { DeviceSteps } from './device-steps.tsx'
import { Proof } from './proof.tsx'
import { Task } from './task.tsx'

export function ApplianceTasks(
  props: WatchedCollector & { appliance: ApplianceState },
): ReactElement {
  const { collector, appliance } = props
  const { id, source } = collector
  const { heartbeat, category } = appliance
  const t = useTranslate()
  const catalogue = useSession().shared(createDeviceCatalogue)
  const activation = useModel((session) => createActivationWatch(session, id), [id])
  const notes = useSession().shared(createWizardNotes)
  const note = `address of ${id}`
  const [typedAddress, setTypedAddress] = useState(() => notes.read(note, string()))

  function type(text: string): void {
    setTypedAddress(text)
    notes.write(note, text)
  }

  const purpose = { source, category }
  const devices = devicesFor(useStore(catalogue.$state).data, purpose)
  const device = devices.find((candidate) => candidate.id === appliance.device)
  const written = typedAddress ?? heartbeat?.addresses[0] ?? ''
  const address = written.trim()
  const { command, steps, testQuery } = applianceLines({
    purpose,
    heartbeat,
    activation: useStore(activation.$state).data,
    device,
    address,
  })
  const commandNeedsAddress = device?.appliance_pipe?.includes('{{address}}')
  const stepsNeedAddress =
    testQuery ?? device?.steps?.some(({ lines }) => lines?.includes('{{address}}'))
  // An empty field is no mistake until someone has emptied it.
  const problem =
    address || typedAddress !== undefined ? validateApplianceAddress(address) : undefined
  const addressField = (
    <Field
      label={t('Appliance address')}
      hint={
        commandNeedsAddress
          ? t('The command needs the address of the machine that will run it.')
          : t('Filled in when the appliance connects. Change it if devices use another.')
      }
      autoComplete="off"
      spellCheck={false}
      value={written}
      error={problem && t(problem)}
      onChange={(event) => type(event.target.value)}
    />
  )

  return (
    <>
      <strong css={{ overflowWrap: 'anywhere' }}>{collector.name}</strong>
      <ApplianceStart collectorId={id} {...{ appliance, activation, command }}>
        {commandNeedsAddress && addressField}
      </ApplianceStart>
      <Task
        title={
          device ? t('Set up {device}', { device: device.description }) : t('Set up your device')
        }
      >
        {stepsNeedAddress && !commandNeedsAddress && addressField}
        <Loaded loader={catalogue}>
          {() =>
            device ? (
              <>
                {steps.length > 0 && <DeviceSteps steps={steps} />}
                {/^https?:\/\//.test(device.url) && (
                  <Text small>
                    <Link href={device.url}>{t('Open the setup guide')}</Link>
                  </Text>
                )}
              </>
            ) : (
              <Text muted>{t('Send its data to the appliance. The format is detected.')}</Text>
            )
          }
        </Loaded>
      </Task>
      <Arrivals {...props} />
      <Task
        title={t('Prove the whole path')}
        text={testQuery ? t('Run this on a machine in that network.') : t(TEST_ADVICE[source].text)}
      >
        <CodeBlock label={t('Test command')} code={testQuery ?? TEST_ADVICE[source].command} />
        <Proof {...props} />
      </Task>
    </>
  )
}
