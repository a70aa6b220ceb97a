import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { Member } from '../../../contract/api/members.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import SecondFactorPanel from '../second-factor/view.tsx'
import { Address } from './address.tsx'
import type { ProfileProps } from './definition.ts'
import { Deletion } from './deletion.tsx'
import { Password } from './password.tsx'
import { ProfileSections } from './sections.tsx'
import { Sessions } from './sessions.tsx'

function signInSections(member: Member): ReactElement {
  return (
    <>
      <Address member={member} />
      <Password member={member} />
      <SecondFactorPanel />
      <Sessions />
      <Deletion member={member} />
    </>
  )
}

export default function ProfilePage({ userId }: ProfileProps): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const id = Number(userId || user?.uid)
  const isOwn = !userId || id === user?.uid

  function content(): ReactElement {
    if (user?.isMsp) {
      return (
        <Alert>
          {t('You entered through your provider’s console. Your account is managed there.')}
        </Alert>
      )
    }
    if (!Number.isInteger(id) || id < 1) {
      return <Alert tone="warning">{t('There is no such user.')}</Alert>
    }
    return (
      <ProfileSections id={id} isOwn={isOwn}>
        {isOwn ? signInSections : undefined}
      </ProfileSections>
    )
  }

  return (
    <SettingsPage
      title={isOwn ? t('Your profile') : t('Edit user')}
      description={isOwn && t('Your details, and how you sign in')}
    >
      {content()}
    </SettingsPage>
  )
}
