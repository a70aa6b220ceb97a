import { useStore } from '@nanostores/react'
import { Fragment, type ReactElement } from 'react'
import { createDataPresence } from '../../../core/threats/dashboard/data-presence.ts'
import { useModel, useSession } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { OffboardingNotices } from '../../ui/offboarding/notices.tsx'
import type { DashboardProps } from './definition.ts'
import { Header } from './header.tsx'
import { Panels } from './panels.tsx'
import { report } from './print.ts'
import { SampleNotice } from './sample-notice.tsx'
import { usePickerAttributes } from './use-picker-attributes.ts'

export default function Dashboard({ period, labels, panels }: DashboardProps): ReactElement {
  const session = useSession()
  const company = useStore(session.$company)
  const presence = useModel(createDataPresence, [company?.uuid])
  const { data } = useStore(presence.$state)
  const { error } = useStore(presence.$change)
  usePickerAttributes({ period, labels })

  // One notice of being signed out is enough, in place of one in each panel.
  if (!company) {
    return (
      <Card>
        <Loaded loader={presence}>{() => null}</Loaded>
      </Card>
    )
  }

  return (
    <Stack part="dashboard" css={report}>
      <Header
        companyName={company.name}
        hasData={!data?.isEmpty}
        notice={data?.hasSample && <SampleNotice presence={presence} />}
      />
      <Fragment key={company.uuid}>
        <OffboardingNotices />
        {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
        <Panels panels={panels} presence={presence} />
      </Fragment>
    </Stack>
  )
}
