import { useEffect, useRef, type ReactElement } from 'react'
import { createCodeLogin } from '../../core/second-factor/login.ts'
import { CredentialForm } from '../kit/base/credential-form.tsx'
import { useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { SubmitButton } from '../kit/controls/submit-button.tsx'
import { CodeField } from '../second-factor/code-field.tsx'
import type { ScreenProps } from './screen.ts'
import { useForm } from './use-form.ts'

interface CodeFormProps extends Pick<ScreenProps, 'go' | 'attempt'> {
  label: string
  action: string
  inputMode?: 'numeric'
}

/** What the two second-factor screens share. */
export function CodeForm({ go, attempt, label, action, inputMode }: CodeFormProps): ReactElement {
  const t = useTranslate()
  const form = useForm((session) => createCodeLogin(session, attempt))
  const input = useRef<HTMLInputElement>(null)
  const field = form.field('otp_attempt')

  // The next code then replaces the refused one as it is typed.
  useEffect(() => {
    if (field.error) input.current?.select()
  }, [field.error])

  return (
    <>
      {form.failure && <Alert tone="danger">{form.failure}</Alert>}
      <CredentialForm label={action} onSubmit={form.submit}>
        <Stack>
          <CodeField label={label} inputMode={inputMode} inputRef={input} autoFocus {...field} />
          <Stack gap={8}>
            <SubmitButton busy={form.sending}>{action}</SubmitButton>
            <Button onClick={() => go('password')}>{t('Cancel')}</Button>
          </Stack>
        </Stack>
      </CredentialForm>
    </>
  )
}
