import type { ComponentProps, ReactElement } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { Slotted } from '../../runtime/slotted.tsx'
import { Field } from '../../ui/controls/field.tsx'

type CurrentPasswordProps = { email: string } & Omit<ComponentProps<typeof Field>, 'label'>

/** The field with which someone proves that the account is theirs, in a `CredentialForm`. */
export function CurrentPassword({ email, ...field }: CurrentPasswordProps): ReactElement {
  const t = useTranslate()
  return (
    <>
      {/* Tells a password manager whose password this is. */}
      <Slotted>
        <input hidden readOnly name="username" autoComplete="username" value={email} />
      </Slotted>
      <Field
        label={t('Current password')}
        type="password"
        autoComplete="current-password"
        {...field}
      />
    </>
  )
}
