import { useStore } from '@nanostores/react'
import { Suspense, useEffect, useState, type ReactElement } from 'react'
import { createPasswordLogin, PASSKEY_USED } from '../../../core/account/sign-in/login.ts'
import { toApiError } from '../../../core/runtime/client/error.ts'
import { readItem } from '../../../core/runtime/environment/storage.ts'
import type { Credentials } from '../../../core/runtime/session/sign-in.ts'
import { CredentialForm } from '../../ui/forms/credential-form.tsx'
import { useHost, useSession, useTranslate } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { SubmitButton } from '../../ui/controls/submit-button.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ArrivalNotice } from './arrival-notice.tsx'
import { offerFirstPasskey } from './first-autofill.ts'
import { ScreenHeading } from './heading.tsx'
import type { ScreenProps } from './screen.ts'
import * as styles from './styles.ts'
import { useForm } from '../../ui/forms/use-form.ts'
import { useKeptEmail } from './use-kept-email.ts'
import type { PasskeyRequest } from './use-passkey.ts'
import { useProvider } from './use-provider.ts'

const ConfirmationNotice = lazyView(() => import('./confirmation-notice.tsx'))
const PasskeyPrompt = lazyView(() => import('./passkey-prompt.tsx'))

export function PasswordScreen({ go, attempt, done, returnUrl }: ScreenProps): ReactElement {
  const t = useTranslate()
  const { provider } = useProvider()
  const session = useSession()
  const { confirmation_token } = useStore(session.$link)
  const [unconfirmed, setUnconfirmed] = useState<string>()
  const form = useForm(() => createPasswordLogin(session, submit))
  /** Unset until the passkeys' code is wanted. */
  const [request, setRequest] = useState<PasskeyRequest>()
  const host = useHost()
  const email = useKeptEmail()

  useEffect(() => {
    if (request) return
    if (readItem(session.environment.storage, PASSKEY_USED)) return setRequest({})
    const stopped = new AbortController()
    const { signal } = stopped
    const offer = (): unknown => offerFirstPasskey(session, signal).then(setRequest, () => {})
    // It waits for the focus, so that a page that is only looked at makes no call.
    if (host.matches(':focus-within')) offer()
    else host.addEventListener('focusin', offer, { once: true, signal })
    return () => stopped.abort()
  }, [session, host, request])

  async function submit(credentials: Credentials): Promise<void> {
    setUnconfirmed(undefined)
    await attempt(credentials).catch((error: unknown) => {
      if (toApiError(error).code === 'unconfirmed') setUnconfirmed(credentials.email.trim())
      throw error
    })
    email.forget()
  }

  return (
    <>
      <ScreenHeading title={t('Sign in')}>{t('Welcome back. Enter your details.')}</ScreenHeading>
      <ArrivalNotice />
      {form.failure && <Alert tone="danger">{form.failure}</Alert>}
      <Suspense>
        {(confirmation_token || unconfirmed) && (
          <ConfirmationNotice {...{ returnUrl, unconfirmed }} />
        )}
      </Suspense>
      <Suspense>{request && <PasskeyPrompt {...{ request, done }} />}</Suspense>
      <CredentialForm label={t('Sign in')} onSubmit={form.submit}>
        <Stack>
          <Field
            label={t('Email')}
            type="email"
            autoComplete="username webauthn"
            defaultValue={email.earlier}
            {...form.field('email')}
          />
          <Field
            label={t('Password')}
            type="password"
            autoComplete="current-password"
            {...form.field('password')}
          />
          <Row justify="space-between">
            <Checkbox label={t('Keep me signed in')} name="keep_login" />
            <Link onClick={() => go('recover')}>{t('Forgot your password?')}</Link>
          </Row>
          <SubmitButton busy={form.sending}>{t('Sign in')}</SubmitButton>
          <Row justify="space-between">
            <Link onClick={() => setRequest({ dialog: true })}>{t('Use a passkey')}</Link>
            <Link onClick={() => go('sso')}>{t('Use single sign-on')}</Link>
          </Row>
        </Stack>
      </CredentialForm>
      {/* There is a line either way, so that the server's answer moves nothing. */}
      <Text part="footer" muted css={styles.footer}>
        {provider?.sign_up_open === false ? (
          t('Accounts are by invitation.')
        ) : (
          <>
            {t("Don't have an account?")} <Link onClick={() => go('sign-up')}>{t('Sign up')}</Link>
          </>
        )}
      </Text>
    </>
  )
}
