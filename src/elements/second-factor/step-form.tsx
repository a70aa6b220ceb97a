import type { ReactElement, ReactNode } from 'react'
import type { FormValues } from '../../core/account/form.ts'
import { CredentialForm } from '../kit/base/credential-form.tsx'
import { useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { SubmitButton } from '../kit/controls/submit-button.tsx'

interface StepFormProps {
  form: {
    sending: boolean
    failure?: string
    submit(values: FormValues, element: HTMLFormElement): Promise<void>
  }
  /** Names the form and its main button. */
  action: string
  onCancel: () => void
  children: ReactNode
}

/** Fields above a main button and Cancel. */
export function StepForm({ form, action, onCancel, children }: StepFormProps): ReactElement {
  const t = useTranslate()
  return (
    <Stack css={{ maxWidth: 400 }}>
      {form.failure && <Alert tone="danger">{form.failure}</Alert>}
      <CredentialForm label={action} onSubmit={form.submit}>
        <Stack>
          {children}
          <div css={{ display: 'grid', gridTemplateColumns: '1fr auto', gap: 8 }}>
            <SubmitButton busy={form.sending}>{action}</SubmitButton>
            <Button onClick={onCancel}>{t('Cancel')}</Button>
          </div>
        </Stack>
      </CredentialForm>
    </Stack>
  )
}
