import { useState, type ReactElement } from 'react'
import { passwordHint } from '../../../contract/rules/validation.ts'
import { createPasswordChange } from '../../../core/settings/profile.ts'
import type { Member } from '../../../contract/api/members.ts'
import { CredentialForm } from '../../ui/forms/credential-form.tsx'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { SubmitButton } from '../../ui/controls/submit-button.tsx'
import { useForm } from '../../ui/forms/use-form.ts'
import { CurrentPassword } from './current-password.tsx'

interface PasswordFormProps {
  email: string
  takesFocus: boolean
  onChanged(): void
}

function PasswordForm({ email, takesFocus, onChanged }: PasswordFormProps): ReactElement {
  const t = useTranslate()
  const form = useForm(createPasswordChange, onChanged)
  const chosen = { type: 'password', autoComplete: 'new-password' }
  return (
    <CredentialForm label={t('Change password')} onSubmit={(...sent) => void form.submit(...sent)}>
      <Stack css={{ maxWidth: 440 }}>
        <CurrentPassword email={email} autoFocus={takesFocus} {...form.field('current_password')} />
        <Field
          label={t('New password')}
          hint={t(passwordHint())}
          {...chosen}
          {...form.field('password')}
        />
        <Field
          label={t('Confirm new password')}
          {...chosen}
          {...form.field('password_confirmation')}
        />
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <SubmitButton busy={form.sending}>{t('Save password')}</SubmitButton>
      </Stack>
    </CredentialForm>
  )
}

export function Password({ member }: { member: Member }): ReactElement {
  const t = useTranslate()
  const [isOpen, setOpen] = useKept('password change', false)
  const [isChanged, setChanged] = useState(false)
  const [toggle, setToggle] = useState<HTMLElement>()

  if (!member.has_password) {
    return (
      <Panel
        title={t('Password')}
        description={t('You use single sign-on, and have no password here.')}
      />
    )
  }

  function finish(): void {
    setOpen(false)
    setChanged(true)
    toggle?.focus()
  }

  const button = (
    <Button
      aria-expanded={isOpen}
      onClick={({ currentTarget }) => {
        setToggle(currentTarget)
        setOpen(!isOpen)
        setChanged(false)
      }}
    >
      {isOpen ? t('Cancel') : t('Change password')}
    </Button>
  )
  return (
    <Panel
      title={t('Password')}
      description={t('Changing it signs you out everywhere else.')}
      actions={button}
    >
      {isOpen && (
        <PasswordForm email={member.email} takesFocus={Boolean(toggle)} onChanged={finish} />
      )}
      {isChanged && (
        <Alert tone="success">
          {t('Your password was changed, and your other sessions have ended.')}
        </Alert>
      )}
    </Panel>
  )
}
