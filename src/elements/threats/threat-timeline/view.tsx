import { useStore } from '@nanostores/react'
import { Suspense, useRef, useState, type ReactElement } from 'react'
import type { TimeRange } from '../../../contract/rules/buckets.ts'
import { dateFormat } from '../../../core/format/date-format.ts'
import { threatCount } from '../../../core/threats/timeline/series.ts'
import { createTimeline } from '../../../core/threats/timeline/timeline.ts'
import { useHost, useLanguage, useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept, useKeptStore } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { ChartIcon } from '../../ui/icons/objects.tsx'
import { Actions } from './actions.tsx'
import type { ThreatTimelineProps } from './definition.ts'
import { Figure } from './figure.tsx'
import { body, BODY_HEIGHT, caption, oneLine } from './styles.ts'

const UnmatchedNote = lazyView(() => import('../coverage/unmatched-note.tsx'))

export default function ThreatTimeline({ period }: Partial<ThreatTimelineProps>): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const timeline = useModel((session) => createTimeline(session, period), [period])
  const { data } = useStore(timeline.$state)
  const [asTable, setAsTable] = useKept('timeline as table', false)
  const [downloaded, setDownloaded] = useState(true)
  const { open, dialog } = useDrillDown('threat timeline')
  const host = useHost()
  const keepsFocus = useRef(false)
  useKeptStore(`timeline ${host.id} hidden`, timeline.$hidden)
  useKeptStore(`timeline ${host.id} zoom ${useStore(timeline.$subject)}`, timeline.$zoom)

  function zoom(range?: TimeRange): void {
    if (range === timeline.$zoom.get()) return
    keepsFocus.current = Boolean(host.shadowRoot?.querySelector('[part=cursor]:focus-visible'))
    timeline.zoom(range)
  }

  const dates = dateFormat(language, { dateStyle: 'medium', timeZone: data?.timeZone })
  const [first, last] = [data?.buckets[0], data?.buckets.at(-1)]
  const description =
    first && last ? `${dates.formatRange(first.start, last.start)} · ${data?.timeZone}` : '\u00a0'
  const isThreatless = data && data.totals.All > 0 && threatCount(data.totals) === 0
  const hasChart = Boolean(data?.totals.All) && !asTable

  return (
    <Panel
      title={t('Threats over time')}
      description={<span css={[oneLine, { contain: 'inline-size' }]}>{description}</span>}
      actions={
        <Actions
          timeline={timeline}
          asTable={asTable}
          onSwitch={() => setAsTable(!asTable)}
          onZoom={zoom}
          onDownloaded={setDownloaded}
        />
      }
    >
      {!downloaded && (
        <Alert tone="danger">
          {t('The download could not be prepared. Check your connection and try again.')}
        </Alert>
      )}
      <div css={body}>
        <Loaded loader={timeline} skeleton={<Skeleton height={BODY_HEIGHT} />}>
          {(series) =>
            series.totals.All > 0 ? (
              <Figure
                timeline={timeline}
                series={series}
                asTable={asTable}
                keepsFocus={keepsFocus}
                onZoom={zoom}
                onOpen={(range) => open(timeline.pathTo(range))}
              />
            ) : (
              <EmptyState icon={<ChartIcon size={24} />} title={t('No traffic in this period')}>
                {t(
                  'The chart appears as soon as a collector or an uploaded log has data for these dates.',
                )}
              </EmptyState>
            )
          }
        </Loaded>
      </div>
      <Suspense>{isThreatless && <UnmatchedNote period={period} />}</Suspense>
      <p css={[caption, { marginBlock: -8 }]}>
        <span
          part="hint"
          css={{
            visibility: hasChart ? undefined : 'hidden',
            '@media print': { visibility: 'hidden' },
          }}
        >
          {t('Select a bar for its incidents. Drag to zoom.')}
        </span>
        <a
          part="attribution"
          href="https://www.tradingview.com/"
          target="_blank"
          rel="noreferrer"
          lang="en"
        >
          Lightweight Charts™ © TradingView, Inc.
        </a>
      </p>
      {dialog}
    </Panel>
  )
}
