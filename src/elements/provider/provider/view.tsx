import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { isAdmin, isCustomerManager } from '../../../core/runtime/session/user.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { OriginsSection } from '../../settings/company-settings/origins.tsx'
import { AdminsOnly } from '../../ui/settings/admins-only.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { PartnerKeyPanel } from '../customers/partner-key.tsx'
import { ApplicationsPanel, ApplyPanel } from './applications.tsx'
import { SnippetPanel } from './snippet.tsx'

export default function ProviderPage(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const isManager = isCustomerManager(user)
  const mayApply = isAdmin(user) && !user?.isMsp
  return (
    <SettingsPage
      title={t('Provider')}
      description={t('Look after other companies, and show their data in your own pages')}
    >
      {user?.operator && <ApplicationsPanel />}
      {mayApply && <ApplyPanel />}
      {isManager && (
        <>
          <OriginsSection />
          <SnippetPanel />
          <PartnerKeyPanel />
        </>
      )}
      {!isManager && !mayApply && <AdminsOnly />}
    </SettingsPage>
  )
}
