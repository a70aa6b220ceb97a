import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { createReport } from '../../../core/threats/summary/report.ts'
import { useModel } from '../../runtime/hooks.ts'
import { Card } from '../../ui/controls/card.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import type { StatusProps } from './definition.ts'
import { Figures } from './figures.tsx'
import { body } from './styles.ts'
import { VerdictRow } from './verdict.tsx'

const SKELETON = (
  <Stack gap={16}>
    <Skeleton height="var(--_sonde-verdict-height)" width="60%" />
    <Skeleton height="var(--_sonde-figures-height)" />
  </Stack>
)

export default function Status({ period }: Partial<StatusProps>): ReactElement {
  const loader = useModel((session) => createReport(session, period), [period])
  const { open, dialog } = useDrillDown('status')
  const isOutdated = useStore(loader.$state).error !== undefined
  const panel = useRef<HTMLDivElement>(null)
  // The pressed button goes with the figures of the period before.
  const keepFocus = (): void => panel.current?.focus()
  return (
    <Card part="card status">
      <div ref={panel} tabIndex={-1} css={body}>
        <Loaded loader={loader} skeleton={SKELETON}>
          {(report) => (
            <>
              <VerdictRow
                report={report}
                isOutdated={isOutdated}
                onPeriodChange={period ? undefined : keepFocus}
                open={open}
              />
              <Figures report={report} open={open} />
            </>
          )}
        </Loaded>
      </div>
      {dialog}
    </Card>
  )
}
