import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createCustomerOverview } from '../../core/msp/overview.ts'
import { isCustomerManager } from '../../core/session/user.ts'
import { ManagersOnly } from '../customers/managers-only.tsx'
import { CustomerSearch } from '../customers/search.tsx'
import { useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { cardStyles } from '../kit/controls/card.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { SettingsPage } from '../kit/settings/page.tsx'
import { StandingsTable } from './table.tsx'

export default function CustomerOverviewPage(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const overview = useModel(createCustomerOverview)
  return (
    <SettingsPage
      title={t('Customer overview')}
      description={t('Every company that you supervise, worst first')}
    >
      {isCustomerManager(user) && !user?.isMsp ? (
        <Stack part="card" css={cardStyles}>
          <CustomerSearch directory={overview}>
            {(rows) => <StandingsTable rows={rows} />}
          </CustomerSearch>
        </Stack>
      ) : (
        <ManagersOnly />
      )}
    </SettingsPage>
  )
}
