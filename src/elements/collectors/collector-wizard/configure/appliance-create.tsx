import type { ReactElement, SyntheticEvent } from 'react'
import type { Appliance } from '../../../../contract/api/appliances.ts'
import type { Device } from '../../../../contract/api/devices.ts'
import {
  createApplianceForm,
  type Purpose,
} from '../../../../core/collectors/wizard/appliance-setup.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { Alert } from '../../../ui/controls/alert.tsx'
import { Field } from '../../../ui/controls/field.tsx'
import { Stack } from '../../../ui/controls/layout.tsx'
import { Select } from '../../../ui/controls/select.tsx'
import { TimeZoneSelect } from '../../../ui/settings/choices.tsx'
import { useSettingsForm } from '../../../ui/settings/use-settings-form.ts'
import { SiteFields } from '../../sites/site-fields.tsx'
import type { ScreenProps } from '../screen.ts'
import { CreateActions } from './create-actions.tsx'

interface ApplianceCreateProps {
  screen: ScreenProps
  purpose: Purpose
  suggestedName: string
  devices: Device[]
  existing?: Appliance
  onSaved: (appliance: Appliance) => void
}

export function ApplianceCreate(props: ApplianceCreateProps): ReactElement {
  const { screen, purpose, suggestedName, devices, existing, onSaved } = props
  const t = useTranslate()
  const companyZone = useSession().$company.get()?.time_zone
  const model = useModel(
    (session) => createApplianceForm(session, { purpose, existingId: existing?.id, onSaved }),
    [existing?.id, purpose],
  )
  const suggested = devices.find(({ id }) => id === screen.state.device) ?? devices[0]
  const form = useSettingsForm(model, {
    name: existing?.name ?? suggestedName,
    device: (existing ? existing.device : suggested?.id) ?? '',
    time_zone: existing?.time_zone ?? companyZone ?? 'UTC',
    site_id: existing?.site_id ?? '',
    site_name: '',
  })
  const options = devices
    .map(({ id, description }) => ({ value: id, label: description }))
    .sort((one, other) => one.label.localeCompare(other.label))

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault()
    void form.submit(event.currentTarget)
  }

  return (
    <form
      noValidate
      aria-label={existing ? t('Edit your appliance') : t('Create an appliance')}
      onSubmit={submit}
    >
      <Stack gap={20}>
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <Field label={t('Name')} autoComplete="off" {...form.field('name')} />
        <SiteFields field={form.field} isMove={Boolean(existing)} />
        <Select
          label={t('Device')}
          hint={t('The next step shows the exact lines for it.')}
          options={[...options, { value: '', label: t('Another device') }]}
          {...form.field('device')}
        />
        <TimeZoneSelect
          hint={t('The zone of the device’s clock, for records that name none.')}
          {...form.field('time_zone')}
        />
        <CreateActions back={screen.back} saving={form.sending}>
          {existing ? t('Save and continue') : t('Create appliance')}
        </CreateActions>
      </Stack>
    </form>
  )
}
