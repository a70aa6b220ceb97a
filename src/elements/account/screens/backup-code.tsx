import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createPendingCredentials } from '../../../core/account/sign-in/login.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Link } from '../../ui/controls/link.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { CodeForm } from './code-form.tsx'
import { ScreenHeading } from './heading.tsx'
import type { ScreenProps } from './screen.ts'
import * as styles from './styles.ts'

export default function BackupCodeScreen({ go, attempt }: ScreenProps): ReactElement {
  const t = useTranslate()
  const hasNoApp = useStore(useSession().shared(createPendingCredentials))?.needs
  return (
    <>
      <ScreenHeading title={t('Sign in without your phone')}>
        {t('Enter one of the backup codes that you saved. Each works once.')}
      </ScreenHeading>
      <CodeForm label={t('Backup Code')} action={t('Use Backup Code')} go={go} attempt={attempt} />
      <Text part="footer" css={styles.footer}>
        <Link onClick={() => go('2fa')}>
          {hasNoApp ? t('Use a passkey') : t('Use your authenticator app')}
        </Link>
      </Text>
    </>
  )
}
