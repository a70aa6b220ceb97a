import { useStore } from '@nanostores/react'
import type { ComponentProps, ReactElement, ReactNode } from 'react'
import type { SecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { CodeField } from '../../ui/forms/code-field.tsx'

type FieldProps = Omit<ComponentProps<typeof Field>, 'label'>

export function PasswordField(props: FieldProps): ReactElement {
  const t = useTranslate()
  return <Field label={t('Password')} type="password" autoComplete="current-password" {...props} />
}

/** Drawn only for someone who has an authenticator app. */
export function ProofCodeField(props: FieldProps & { settings: SecondFactorSettings }): ReactNode {
  const { settings, ...field } = props
  const t = useTranslate()
  const hint = t('From your authenticator app, or a backup code')
  return (
    useStore(settings.status.$state).data?.enabled && (
      <CodeField label={t('Code')} hint={hint} {...field} />
    )
  )
}
