import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { createTimeline } from '../../core/timeline/timeline.ts'
import { useLanguage, useModel, useTranslate } from '../kit/base/hooks.ts'
import { Button } from '../kit/controls/button.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import { ChartIcon } from '../kit/icons/objects.tsx'
import type { ThreatTimelineProps } from './definition.ts'
import { Figure } from './figure.tsx'
import { body, BODY_HEIGHT, caption } from './styles.ts'

export default function ThreatTimeline({ period }: Partial<ThreatTimelineProps>): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const timeline = useModel((session) => createTimeline(session, period), [period])
  const { data } = useStore(timeline.$state)
  const [asTable, setAsTable] = useState(false)

  const dates = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeZone: data?.timeZone })
  const [first, last] = [data?.buckets[0], data?.buckets.at(-1)]
  const description =
    first && last ? `${dates.formatRange(first.start, last.start)} · ${data?.timeZone}` : '\u00a0'

  return (
    <Panel
      title={t('Threats over time')}
      description={description}
      actions={
        <Button size="small" disabled={!data?.totals.All} onClick={() => setAsTable(!asTable)}>
          {asTable ? t('Show as chart') : t('Show as table')}
        </Button>
      }
    >
      <div css={body}>
        <Loaded loader={timeline} skeleton={<Skeleton height={BODY_HEIGHT} />}>
          {(series) =>
            series.totals.All > 0 ? (
              <Figure timeline={timeline} series={series} asTable={asTable} />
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
      <p part="attribution" css={[caption, { justifyContent: 'end', marginBlock: -8 }]}>
        <a href="https://www.tradingview.com/" target="_blank" rel="noreferrer" lang="en">
          Lightweight Charts™ © TradingView, Inc.
        </a>
      </p>
    </Panel>
  )
}
