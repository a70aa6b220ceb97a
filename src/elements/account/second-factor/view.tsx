import { useStore } from '@nanostores/react'
import { Suspense, useLayoutEffect, useState, type ReactElement } from 'react'
import { createSecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useNote } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { token } from '../../ui/theme/tokens.ts'
import { BackupCodes } from './backup-codes.tsx'
import { Overview } from './overview.tsx'
import { AddPasskeyStep, RemovePasskeyStep } from './passkey-steps.tsx'
import { PasswordStep, ReplaceCodesStep, TurnOffStep } from './proof-steps.tsx'
import { StepHeading } from './step-heading.tsx'
import { forgetCodes, keepCodes, useUnsavedCodes } from './unsaved-codes.ts'

// It brings the QR encoder, which most visits never need.
const ScanStep = lazyView(() => import('./scan-step.tsx'))

/** Kept while the form that adds a passkey is open. */
type PasskeyDraft = { name?: string }

export default function SecondFactorPanel(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  return (
    <Panel
      title={t('Two-factor authentication')}
      description={t('Protect your account with an authenticator app or a passkey')}
    >
      {user?.isMsp ? (
        <Text muted>{t('A partner session has no account of its own to protect.')}</Text>
      ) : (
        <Stack css={{ paddingTop: 16, borderTop: `1px solid ${token.border}` }}>
          <Steps key={user?.uid} email={user?.email ?? ''} />
        </Stack>
      )}
    </Panel>
  )
}

function Steps({ email }: { email: string }): ReactElement {
  const t = useTranslate()
  const settings = useModel(
    (session) => createSecondFactorSettings(session, (codes) => keepCodes(session, email, codes)),
    [email],
  )
  const draft = useNote<PasskeyDraft>('new passkey')
  useLayoutEffect(() => {
    if (draft.read()) settings.open('add-passkey')
    return settings.$step.listen(({ name }) => draft.write(name === 'add-passkey' ? {} : undefined))
  }, [draft, settings])
  const codes = useUnsavedCodes(email)
  const step = useStore(settings.$step)
  const [hasMoved, setMoved] = useState(false)
  if (step.name !== 'overview' && !hasMoved) setMoved(true)

  if (codes) {
    return (
      <>
        <StepHeading title={t('Save your backup codes')} takesFocus={hasMoved}>
          {t(
            'With your password, each signs you in once if you lose your phone or passkey. They will not be shown again.',
          )}
        </StepHeading>
        <BackupCodes email={email} codes={codes} onDone={() => (setMoved(true), forgetCodes())} />
      </>
    )
  }

  switch (step.name) {
    case 'overview':
      return (
        <Loaded loader={settings.status}>
          {(status) => <Overview status={status} settings={settings} takesFocus={hasMoved} />}
        </Loaded>
      )
    case 'password':
      return <PasswordStep settings={settings} />
    case 'scan':
      return (
        <Suspense fallback={<Skeleton height={280} />}>
          <ScanStep settings={settings} enrolment={step.enrolment} />
        </Suspense>
      )
    case 'add-passkey':
      return (
        <AddPasskeyStep
          settings={settings}
          keptName={draft.read()?.name}
          onName={(name) => draft.write({ name })}
        />
      )
    case 'remove-passkey':
      return <RemovePasskeyStep settings={settings} passkey={step.passkey} />
    case 'replace-codes':
      return <ReplaceCodesStep settings={settings} />
    case 'turn-off':
      return <TurnOffStep settings={settings} />
  }
}
