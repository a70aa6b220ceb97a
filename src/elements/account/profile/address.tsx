import { useState, type ReactElement } from 'react'
import type { Member } from '../../../contract/api/members.ts'
import type { OwnAddress } from '../../../contract/api/own-account.ts'
import { createOwnAddress, type AddressControl } from '../../../core/settings/own-account.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { SubmitButton } from '../../ui/controls/submit-button.tsx'
import { CredentialForm } from '../../ui/forms/credential-form.tsx'
import { useForm } from '../../ui/forms/use-form.ts'
import { useSendsMail } from '../../ui/settings/use-sends-mail.ts'
import { useTask } from '../../ui/settings/use-task.ts'
import { CurrentPassword } from './current-password.tsx'

interface AddressFormProps {
  member: Member
  control: AddressControl
  /** The new address as typed so far. */
  typed: string
  onType(text: string): void
  takesFocus: boolean
  onAsked(): void
}

function AddressForm(props: AddressFormProps): ReactElement {
  const { member, control, typed, onType, takesFocus, onAsked } = props
  const t = useTranslate()
  const form = useForm(() => control.createChangeForm(member.has_password), onAsked)
  return (
    <CredentialForm label={t('Change address')} onSubmit={form.submit}>
      <Stack css={{ maxWidth: 440 }}>
        <Field
          label={t('New address')}
          type="email"
          autoComplete="email"
          autoFocus={takesFocus}
          {...form.field('email')}
          value={typed}
          onChange={({ target }) => onType(target.value)}
        />
        {member.has_password && (
          <CurrentPassword email={member.email} {...form.field('password')} />
        )}
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <SubmitButton busy={form.sending}>{t('Continue')}</SubmitButton>
      </Stack>
    </CredentialForm>
  )
}

function Status({
  address,
  control,
}: {
  address: OwnAddress
  control: AddressControl
}): ReactElement | null {
  const t = useTranslate()
  const sendsMail = useSendsMail()
  const task = useTask()
  const [wasAsked, setAsked] = useState(false)
  const email = address.pending_email
  if (!email && (address.confirmed || !sendsMail)) return null

  const ask = (): Promise<void> =>
    control.askForConfirmation(address.email).then(() => setAsked(true))
  const action = (
    <Button
      size="small"
      busy={task.busy}
      onClick={() => task.run(email ? control.cancelChange : ask)}
    >
      {email ? t('Keep my address') : t('Send a link')}
    </Button>
  )

  function text(): string {
    if (!email) {
      return wasAsked
        ? t('Open the link that we have emailed to you.')
        : t('Your address is not confirmed, so it gets no alerts.')
    }
    return sendsMail
      ? t('To finish, open the link that we have emailed to {email}. It works for one day.', {
          email,
        })
      : t(
          'This server sends no email. To change to {email}, ask its operator for the link in the outbox folder.',
          { email },
        )
  }

  return (
    <Stack css={{ overflowWrap: 'anywhere' }}>
      <Alert action={action}>{text()}</Alert>
      {task.failure && <Alert tone="danger">{task.failure}</Alert>}
    </Stack>
  )
}

export function Address({ member }: { member: Member }): ReactElement {
  const t = useTranslate()
  const control = useModel(createOwnAddress)
  const [typed, setTyped] = useKept<string>('new address')
  const isOpen = typed !== undefined
  /** The button that opened the form, unless a reload did. */
  const [opener, setOpener] = useState<HTMLElement>()

  function close(): void {
    opener?.focus()
    setTyped(undefined)
  }

  function open(button: HTMLElement): void {
    setOpener(button)
    setTyped('')
  }

  const button = (
    <Button
      aria-expanded={isOpen}
      onClick={({ currentTarget }) => (isOpen ? close() : open(currentTarget))}
    >
      {isOpen ? t('Cancel') : t('Change address')}
    </Button>
  )
  return (
    <Panel
      title={t('Sign-in address')}
      description={t('A new address takes over once you have confirmed it.')}
      actions={button}
    >
      {isOpen && (
        <AddressForm
          {...{ member, control, typed }}
          onType={setTyped}
          takesFocus={Boolean(opener)}
          onAsked={close}
        />
      )}
      <Loaded loader={control}>
        {(address) => <Status address={address} control={control} />}
      </Loaded>
    </Panel>
  )
}
