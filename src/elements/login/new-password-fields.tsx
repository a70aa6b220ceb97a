import type { ComponentProps, ReactElement } from 'react'
import type { PasswordField } from '../../core/account/new-password-form.ts'
import { passwordHint } from '../../core/rules/validation.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Field } from '../kit/controls/field.tsx'

interface NewPasswordFieldsProps {
  label: string
  field(name: PasswordField): Omit<ComponentProps<typeof Field>, 'label'>
}

export function NewPasswordFields({ label, field }: NewPasswordFieldsProps): ReactElement {
  const t = useTranslate()
  const input = { type: 'password', autoComplete: 'new-password' }
  return (
    <>
      <Field label={label} hint={t(passwordHint())} {...input} {...field('password')} />
      <Field label={t('Confirm password')} {...input} {...field('password_confirmation')} />
    </>
  )
}
