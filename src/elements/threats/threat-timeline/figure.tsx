import { useStore } from '@nanostores/react'
import { Suspense, useCallback, useMemo, useState, type ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import { bucketLabels } from '../../../core/threats/timeline/labels.ts'
import { threatCount, type Series } from '../../../core/threats/timeline/series.ts'
import type { Timeline } from '../../../core/threats/timeline/timeline.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Chart } from './chart.tsx'
import type { CursorActions } from './cursor.tsx'
import { Legend } from './legend.tsx'
import { caption } from './styles.ts'

const DataTable = lazyView(() => import('./data-table.tsx'))

interface FigureProps extends CursorActions {
  timeline: Timeline
  series: Series
  asTable: boolean
}

export function Figure({ timeline, series, asTable, ...actions }: FigureProps): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const hidden = useStore(timeline.$hidden)
  const [unavailable, setUnavailable] = useState(false)
  const giveUp = useCallback(() => setUnavailable(true), [])
  const { unit, timeZone, buckets, totals } = series
  const bucketCount = buckets.length
  const labels = useMemo(
    () => bucketLabels({ unit, timeZone, bucketCount }, language),
    [unit, timeZone, bucketCount, language],
  )

  if (asTable || unavailable) {
    return (
      <>
        {!asTable && (
          <Alert
            tone="warning"
            action={<Button onClick={() => setUnavailable(false)}>{t('Try again')}</Button>}
          >
            {t('The chart could not be loaded.')}
          </Alert>
        )}
        <Suspense>
          <DataTable series={series} labels={labels} />
        </Suspense>
      </>
    )
  }

  const summary = t('{threats} in {events}, from {first} to {last}', {
    threats: plural(threatCount(totals), { one: '# threat contact', other: '# threat contacts' }),
    events: plural(totals.All, { one: '# event', other: '# events' }),
    first: labels.text(buckets[0]?.start ?? 0),
    last: labels.text(buckets.at(-1)?.start ?? 0),
  })
  return (
    <>
      <Legend totals={totals} hidden={hidden} onToggle={timeline.toggle} />
      <div css={{ marginTop: 8 }}>
        <div css={[caption, { fontWeight: 600 }]} aria-hidden>
          <span>{t('Threats')}</span>
          <span>{t('All Traffic')}</span>
        </div>
        <Chart
          series={series}
          hidden={hidden}
          labels={labels}
          summary={summary}
          onUnavailable={giveUp}
          {...actions}
        />
      </div>
    </>
  )
}
