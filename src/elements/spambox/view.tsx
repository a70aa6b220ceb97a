import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { tierIncludes, tierOf } from '../../core/rules/tiers.ts'
import { mayAdminister, mayWrite } from '../../core/settings/permissions.ts'
import { createSpambox } from '../../core/spambox/spambox.ts'
import { useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Card } from '../kit/controls/card.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Row } from '../kit/controls/layout.tsx'
import { LockIcon } from '../kit/icons/objects.tsx'
import { SettingsPage } from '../kit/settings/page.tsx'
import { AddressPanel } from './address.tsx'
import { MailList } from './list.tsx'
import { UploadPanel } from './upload.tsx'

function Panels(): ReactElement {
  const user = useStore(useSession().$user)
  const spambox = useModel(createSpambox)
  return (
    <>
      <MailList spambox={spambox} />
      {mayWrite(user) && (
        <Row gap={16} align="stretch" css={{ '> *': { flex: '1 1 320px' } }}>
          <UploadPanel spambox={spambox} />
          {mayAdminister(user) && <AddressPanel spambox={spambox} />}
        </Row>
      )}
    </>
  )
}

export default function SpamboxPage(): ReactElement {
  const t = useTranslate()
  const company = useStore(useSession().$company)
  return (
    <SettingsPage
      title={t('Spambox')}
      description={t('Check suspect mail, and see which machines followed its links')}
    >
      {tierIncludes(tierOf(company?.settings.billing_tier ?? 0), 'spambox') ? (
        <Panels />
      ) : (
        <Card>
          <EmptyState icon={<LockIcon size={24} />} title={t('Your plan does not include Spambox')}>
            {t('It comes with Insights, Partner and Defender.')}
          </EmptyState>
        </Card>
      )}
    </SettingsPage>
  )
}
