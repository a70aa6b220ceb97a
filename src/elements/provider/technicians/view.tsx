import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createGroups } from '../../../core/provider/customers/groups.ts'
import { isCustomerManager } from '../../../core/runtime/session/user.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { ManagersOnly } from '../customers/managers-only.tsx'
import { GroupsPanel, MembershipPanel } from './groups.tsx'
import { PeoplePanel } from './people.tsx'

function Team(): ReactElement {
  const model = useModel(createGroups)
  return (
    <LoadedSection loader={model}>
      {(groups) => (
        <>
          <PeoplePanel groups={groups} />
          <GroupsPanel model={model} groups={groups} />
          {groups.length > 0 && <MembershipPanel model={model} groups={groups} />}
        </>
      )}
    </LoadedSection>
  )
}

export default function TechniciansPage(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  return (
    <SettingsPage title={t('Technicians')} description={t('Who may do what at which customers')}>
      {isCustomerManager(user) ? <Team /> : <ManagersOnly />}
    </SettingsPage>
  )
}
