import type { ReactElement } from 'react'
import type { Passkey } from '../../../contract/api/second-factor.ts'
import type { SecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import { describeDevice } from '../../../core/settings/device.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { useForm } from '../../ui/forms/use-form.ts'
import { LastFactorWarning } from './last-factor.tsx'
import { createPasskey } from './passkey-device.ts'
import { PasswordField, ProofCodeField } from './proof-fields.tsx'
import { StepForm } from './step-form.tsx'
import { StepHeading } from './step-heading.tsx'

interface AddPasskeyProps {
  settings: SecondFactorSettings
  keptName?: string
  onName(name: string): void
}

export function AddPasskeyStep({ settings, keptName, onName }: AddPasskeyProps): ReactElement {
  const t = useTranslate()
  const form = useForm(() => settings.passkeyForm(createPasskey))
  const device = describeDevice(navigator.userAgent)
  return (
    <>
      <StepHeading title={t('Add a passkey')}>
        {t('It will sign you in on {site}, and on no other site.', { site: location.host })}
      </StepHeading>
      <StepForm form={form} action={t('Continue')} onCancel={() => settings.open('overview')}>
        <Field
          label={t('Passkey name')}
          autoComplete="off"
          defaultValue={keptName ?? (typeof device === 'string' ? device : t(device))}
          onChange={({ target }) => onName(target.value)}
          {...form.field('name')}
        />
        <PasswordField {...form.field('password')} />
        <ProofCodeField settings={settings} {...form.field('otp_attempt')} />
      </StepForm>
    </>
  )
}

export function RemovePasskeyStep(props: {
  settings: SecondFactorSettings
  passkey: Passkey
}): ReactElement {
  const { settings, passkey } = props
  const t = useTranslate()
  const form = useForm(() => settings.removalForm(passkey))
  return (
    <>
      <StepHeading title={t('Remove {name}?', { name: passkey.name })}>
        {t('It will no longer sign you in. You can then delete it from your device too.')}
      </StepHeading>
      <LastFactorWarning settings={settings} />
      <StepForm form={form} action={t('Remove')} onCancel={() => settings.open('overview')}>
        <PasswordField {...form.field('password')} />
      </StepForm>
    </>
  )
}
