import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { mayAdminister } from '../../../core/runtime/forms/permissions.ts'
import { isCustomerManager } from '../../../core/runtime/session/user.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { ReportPanel } from './report.tsx'
import { ScheduleSection } from './schedule.tsx'
import { UsagePanel } from './usage.tsx'

export default function ReportsPage(): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const user = useStore(session.$user)
  const company = useStore(session.$company)
  const role = company?.technician_role
  const isAdmin = role ? role === 'admin' : mayAdminister(user)
  const isProvider = isCustomerManager(user) && !user?.isMsp && user?.company.id === company?.id
  return (
    <SettingsPage title={t('Reports')} description={company?.name}>
      <ReportPanel maySend={isAdmin} />
      {isAdmin && <ScheduleSection />}
      {isProvider && <ScheduleSection forCustomers />}
      {isProvider && <UsagePanel />}
    </SettingsPage>
  )
}
