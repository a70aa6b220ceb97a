import { useStore } from '@nanostores/react'
import type { ReactElement, SyntheticEvent } from 'react'
import type { Gateway } from '../../../../contract/api/gateways.ts'
import {
  createRoamingDevices,
  type RoamingDevices,
} from '../../../../core/collectors/roaming/devices.ts'
import { NO_CERTIFICATE, NO_HTTPS } from '../../../../core/collectors/roaming/guides.ts'
import { mayAdminister } from '../../../../core/runtime/forms/permissions.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { Alert } from '../../../ui/controls/alert.tsx'
import { Button } from '../../../ui/controls/button.tsx'
import { Field } from '../../../ui/controls/field.tsx'
import { Row, Stack } from '../../../ui/controls/layout.tsx'
import { PlusIcon } from '../../../ui/icons/actions.tsx'
import { useSettingsForm } from '../../../ui/settings/use-settings-form.ts'
import { Task } from './task.tsx'
import { DeviceList } from './device-list.tsx'
import { DeviceSetup } from './device-setup.tsx'

function AddDevice({
  devices,
  gatewayId,
}: {
  devices: RoamingDevices
  gatewayId: string
}): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(devices.form, { name: '' }, `device of ${gatewayId}`)

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault()
    void form.submit(event.currentTarget)
  }

  return (
    <form noValidate aria-label={t('Add device')} onSubmit={submit}>
      <Stack gap={12}>
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <Field
          label={t('Device name')}
          hint={t('Use its computer name, so that it is the same machine as in the office.')}
          autoComplete="off"
          spellCheck={false}
          {...form.field('name')}
        />
        <Row>
          <Button type="submit" icon={<PlusIcon />} busy={form.sending}>
            {t('Add device')}
          </Button>
        </Row>
      </Stack>
    </form>
  )
}

/** A gateway's devices that are known by a secret and not by an address. */
export function RoamingTask({ gateway }: { gateway: Gateway }): ReactElement {
  const t = useTranslate()
  const mayChange = mayAdminister(useStore(useSession().$user))
  const devices = useModel((session) => createRoamingDevices(session, gateway.id), [gateway.id])
  const opened = useStore(devices.$opened)
  const isOffered = gateway.encrypted.https || gateway.encrypted.tls
  return (
    <Task
      title={t('Cover devices away from the office')}
      text={t(
        'Each laptop, phone or router gets its own secret name for encrypted DNS, and is recognised on any network.',
      )}
    >
      {!isOffered && (
        <Alert tone="info" title={t('Not available on this server yet')}>
          <Stack gap={8}>
            <span>{t(NO_HTTPS)}</span>
            <span>{t(NO_CERTIFICATE)}</span>
          </Stack>
        </Alert>
      )}
      {isOffered && mayChange && <AddDevice devices={devices} gatewayId={gateway.id} />}
      {opened && mayChange && <DeviceSetup key={opened} devices={devices} id={opened} />}
      <DeviceList devices={devices} gatewayId={gateway.id} mayChange={mayChange} />
    </Task>
  )
}
