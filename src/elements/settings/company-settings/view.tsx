import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import {
  isOwner,
  isStaff,
  mayAdminister,
  mayHoldKey,
} from '../../../core/runtime/forms/permissions.ts'
import { SecondFactorRequirement } from '../../account/second-factor/requirement.tsx'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { OffboardingNotices } from '../../ui/offboarding/notices.tsx'
import { AdminsOnly } from '../../ui/settings/admins-only.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { SupervisionPanel } from '../supervision/view.tsx'
import { CollectorKeySection } from './collector-key.tsx'
import { DepartureSection } from './departure.tsx'
import { DetailsSection } from './details.tsx'
import { OriginsSection } from './origins.tsx'

export default function CompanySettingsPage(): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const user = useStore(session.$user)
  const company = useStore(session.$company)
  return (
    <SettingsPage title={t('Company settings')} description={company?.name}>
      <OffboardingNotices />
      {mayAdminister(user) ? <DetailsSection /> : <AdminsOnly />}
      {mayHoldKey(user) && <CollectorKeySection />}
      {isStaff(user, company?.id) && <OriginsSection />}
      {isStaff(user, company?.id) && <SecondFactorRequirement />}
      <SupervisionPanel />
      {company && isStaff(user, company.id) && (
        <DepartureSection company={company} mayDelete={isOwner(user)} />
      )}
    </SettingsPage>
  )
}
