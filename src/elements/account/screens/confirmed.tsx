import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { ConfirmationResult } from './confirmation-notice.tsx'
import { ScreenHeading } from './heading.tsx'

/** What a confirmation link shows to someone who is signed in, to that account or another. */
export default function Confirmed({ token }: { token: string }): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const email = useStore(session.$user)?.email ?? ''
  return (
    <>
      <ScreenHeading title={t('Email address')}>
        {t('You are signed in as {email}.', { email })}
      </ScreenHeading>
      <ConfirmationResult token={token} />
      <Button
        variant="primary"
        onClick={() => session.updateLink({ confirmation_token: undefined })}
      >
        {t('Continue')}
      </Button>
    </>
  )
}
