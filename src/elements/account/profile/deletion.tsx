import { useState, type ReactElement } from 'react'
import type { Member } from '../../../contract/api/members.ts'
import { createAccountDeletion, createOwnDeparture } from '../../../core/settings/own-account.ts'
import { useModel, useNavigate, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { SubmitButton } from '../../ui/controls/submit-button.tsx'
import { CredentialForm } from '../../ui/forms/credential-form.tsx'
import { useForm } from '../../ui/forms/use-form.ts'
import { CurrentPassword } from './current-password.tsx'

interface StepProps {
  member: Member
  takesFocus: boolean
}

function DeletionForm({ member, takesFocus }: StepProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const form = useForm(
    () => createAccountDeletion(session, member.has_password),
    () => session.updateLink({ ended: 'account-deleted' }),
  )
  return (
    <CredentialForm label={t('Delete account')} onSubmit={form.submit}>
      <Stack css={{ maxWidth: 440 }}>
        <Alert tone="warning">
          {t('This cannot be undone. The keys and webhooks that you set up or saw are revoked.')}
        </Alert>
        {member.has_password && (
          <CurrentPassword
            email={member.email}
            autoFocus={takesFocus}
            {...form.field('password')}
          />
        )}
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <SubmitButton busy={form.sending}>{t('Delete my account for good')}</SubmitButton>
      </Stack>
    </CredentialForm>
  )
}

/** The reason, with a button to the page that removes it, where the host has such a page. */
function Obstacle({ code, message }: { code: string; message: string }): ReactElement {
  const t = useTranslate()
  const navigate = useNavigate()
  const [hasNoPage, setNoPage] = useState(false)
  const ways: Record<string, [path: string, label: string]> = {
    only_user: ['/settings/company', t('Export or delete the company')],
    last_admin: ['/settings/users', t('Choose another admin')],
    last_manager: ['/settings/technicians', t('Choose another manager')],
  }
  const way = ways[code]
  const action = way && !hasNoPage && (
    <Button size="small" onClick={() => setNoPage(navigate(way[0]))}>
      {way[1]}
    </Button>
  )
  return (
    <Alert tone="warning" action={action}>
      {message}
      {hasNoPage && <div>{t('That is done in the company’s settings, in the portal.')}</div>}
    </Alert>
  )
}

function Step(props: StepProps): ReactElement {
  return (
    <Loaded loader={useModel(createOwnDeparture)}>
      {({ obstacle_to_deleting: obstacle }) =>
        obstacle ? <Obstacle {...obstacle} /> : <DeletionForm {...props} />
      }
    </Loaded>
  )
}

export function Deletion({ member }: { member: Member }): ReactElement {
  const t = useTranslate()
  const [isOpen, setOpen] = useKept('account deletion', false)
  const [wasPressed, setPressed] = useState(false)

  function toggle(): void {
    setPressed(true)
    setOpen(!isOpen)
  }

  const button = (
    <Button aria-expanded={isOpen} onClick={toggle}>
      {isOpen ? t('Cancel') : t('Delete account')}
    </Button>
  )
  return (
    <Panel
      title={t('Delete your account')}
      description={t('The company’s data stays, and its audit log keeps your address.')}
      actions={button}
    >
      {isOpen && <Step member={member} takesFocus={wasPressed} />}
    </Panel>
  )
}
