import type { ReactElement } from 'react'
import { isUnmatched } from '../../../contract/guidance/coverage.ts'
import { formatNumber } from '../../../core/format/number-formats.ts'
import { createReport, type Report } from '../../../core/threats/summary/report.ts'
import { useLanguage, useModel, useTranslate } from '../../runtime/hooks.ts'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { ChartIcon } from '../../ui/icons/objects.tsx'
import UnmatchedNote from '../coverage/unmatched-note.tsx'
import { Bars } from './bars.tsx'
import { contactBars, otherIncidentBars, severityBars } from './breakdown.ts'
import type { DistributionsProps } from './definition.ts'
import { Rankings } from './rankings.tsx'
import { COLUMN_HEIGHT, COLUMN_HEIGHTS, columns } from './styles.ts'

interface Layout {
  /** The dashboard gives the top endpoints and adversaries a panel of their own. */
  withoutRankings?: boolean
}

interface ColumnsProps extends Layout {
  report: Report
  open(path: string): void
}

function Columns({ report, open, withoutRankings }: ColumnsProps): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const total = (count: number): string =>
    t('{count} in all', { count: formatNumber(count, language) })
  return (
    <div css={columns}>
      <Bars
        title={t('Contacts by threat type')}
        note={total(report.totals.threat_contacts)}
        bars={contactBars(report, t)}
        open={open}
      />
      <Stack gap={16}>
        <Bars
          title={t('Incidents by severity')}
          note={total(report.incidents.total)}
          bars={severityBars(report, t)}
          open={open}
        />
        <Bars
          title={t('Login and mail incidents')}
          bars={otherIncidentBars(report, t)}
          open={open}
        />
      </Stack>
      {!withoutRankings && (
        <Stack gap={16} css={{ minHeight: COLUMN_HEIGHT }}>
          <Rankings report={report} open={open} />
        </Stack>
      )}
    </div>
  )
}

/** A page of zeros reads as good news, so it is drawn only for traffic that was matched. */
function hasFigures({ incidents, totals, coverage }: Report): boolean {
  return incidents.total > 0 || (totals.events > 0 && !isUnmatched(coverage))
}

export default function Distributions({
  period,
  withoutRankings,
}: Partial<DistributionsProps> & Layout): ReactElement {
  const t = useTranslate()
  const loader = useModel((session) => createReport(session, period), [period])
  const { open, dialog } = useDrillDown('distributions')
  const heights = withoutRankings ? COLUMN_HEIGHTS.slice(0, -1) : COLUMN_HEIGHTS
  const skeleton = (
    <div css={columns}>
      {heights.map((height) => (
        <Skeleton key={height} height={height} />
      ))}
    </div>
  )
  return (
    <Panel
      title={t('Distributions')}
      description={
        <span data-print="hide">{t('Choose a bar to see the incidents behind it.')}</span>
      }
    >
      <div
        css={{ display: 'grid', alignContent: 'center', gap: 16, minHeight: Math.max(...heights) }}
      >
        <Loaded loader={loader} skeleton={skeleton}>
          {(report) =>
            hasFigures(report) ? (
              <Columns {...{ report, open, withoutRankings }} />
            ) : (
              <EmptyState icon={<ChartIcon size={24} />} title={t('Nothing to break down')}>
                {report.totals.events > 0 ? (
                  <UnmatchedNote period={period} />
                ) : (
                  t('No traffic was analysed in this period.')
                )}
              </EmptyState>
            )
          }
        </Loaded>
      </div>
      {dialog}
    </Panel>
  )
}
