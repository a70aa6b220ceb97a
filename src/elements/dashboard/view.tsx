import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { createHoldings } from '../../core/dashboard/holdings.ts'
import { useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Card, cardStyles } from '../kit/controls/card.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Text } from '../kit/controls/text.tsx'
import Notifications from '../notifications/view.tsx'
import ThreatTimeline from '../threat-timeline/view.tsx'
import UploadsPanel from '../uploads/view.tsx'
import type { DashboardProps } from './definition.ts'
import { FirstSteps, SampleBanner } from './first-steps.tsx'
import { Headline } from './headline.tsx'
import { usePeriodAttribute } from './period-attribute.ts'
import { PeriodPicker } from './period-picker.tsx'
import { columns } from './styles.ts'

export default function Dashboard({ period }: DashboardProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const company = useStore(session.$company)
  const holdings = useModel(createHoldings, [company?.uuid])
  const { data } = useStore(holdings.$state)
  const { error } = useStore(holdings.$change)
  const timeline = useRef<HTMLDivElement>(null)
  usePeriodAttribute(period)

  // One notice of being signed out is enough, in place of one in each panel.
  if (!company) {
    return (
      <Card>
        <Loaded loader={holdings}>{() => null}</Loaded>
      </Card>
    )
  }

  return (
    <Stack part="dashboard">
      {/* On a surface of its own, so that it stays legible on a page of the other theme. */}
      <Row
        part="card header"
        justify="space-between"
        gap={16}
        css={[cardStyles, { paddingBlock: 16 }]}
      >
        <Stack gap={2}>
          <h1 part="title">{t('Dashboard')}</h1>
          <Text muted>{company.name}</Text>
        </Stack>
        {!data?.isEmpty && <PeriodPicker />}
      </Row>
      {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
      {data?.hasSample && <SampleBanner holdings={holdings} />}
      {!data?.isEmpty && (
        <>
          <Headline />
          <div ref={timeline} tabIndex={-1}>
            <ThreatTimeline />
          </div>
        </>
      )}
      <div css={[columns, data?.isEmpty && { alignItems: 'stretch' }]}>
        {data?.isEmpty ? <FirstSteps holdings={holdings} /> : <Notifications />}
        <UploadsPanel onPeriodShown={() => timeline.current?.focus()} />
      </div>
    </Stack>
  )
}
