import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { createHoldings } from '../../core/dashboard/holdings.ts'
import Assistant from '../assistant/view.tsx'
import Distributions from '../distributions/view.tsx'
import TopIncidents from '../incidents/top.tsx'
import { useModel, useSession } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Card } from '../kit/controls/card.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import Notifications from '../notifications/view.tsx'
import Status from '../status/view.tsx'
import ThreatTimeline from '../threat-timeline/view.tsx'
import UploadsPanel from '../uploads/view.tsx'
import { Curtain } from './curtain.tsx'
import type { DashboardProps } from './definition.ts'
import { FirstSteps, SampleBanner } from './first-steps.tsx'
import { Header } from './header.tsx'
import { usePeriodAttribute } from './period-attribute.ts'
import { Place } from './place.tsx'
import { report, useChartOnPaper } from './print.ts'
import { columns } from './styles.ts'

export default function Dashboard({ period }: DashboardProps): ReactElement {
  const session = useSession()
  const company = useStore(session.$company)
  const holdings = useModel(createHoldings, [company?.uuid])
  const { data, status } = useStore(holdings.$state)
  const { error } = useStore(holdings.$change)
  const timeline = useRef<HTMLDivElement>(null)
  usePeriodAttribute(period)
  useChartOnPaper(timeline)

  // One notice of being signed out is enough, in place of one in each panel.
  if (!company) {
    return (
      <Card>
        <Loaded loader={holdings}>{() => null}</Loaded>
      </Card>
    )
  }

  const hasData = !data?.isEmpty
  return (
    <Stack part="dashboard" css={report}>
      <Header companyName={company.name} hasData={hasData} />
      <Curtain key={company.uuid} waiting={status === 'loading'}>
        {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
        {data?.hasSample && <SampleBanner holdings={holdings} />}
        {hasData && (
          <>
            <Place>
              <Status />
            </Place>
            <Place>
              <TopIncidents />
            </Place>
            <Place ref={timeline} tabIndex={-1}>
              <ThreatTimeline />
            </Place>
            <Place>
              <Distributions />
            </Place>
          </>
        )}
        <div data-print="hide" css={[columns, !hasData && { alignItems: 'stretch' }]}>
          <Place>{hasData ? <Notifications /> : <FirstSteps holdings={holdings} />}</Place>
          <Stack>
            {hasData && (
              <Place>
                <Assistant />
              </Place>
            )}
            <Place css={{ flexGrow: 1 }}>
              <UploadsPanel onPeriodShown={() => timeline.current?.focus()} />
            </Place>
          </Stack>
        </div>
      </Curtain>
    </Stack>
  )
}
