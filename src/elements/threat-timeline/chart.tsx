import { useStore } from '@nanostores/react'
import { useCallback, useEffect, useRef, useState, type ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import type { Dataset } from '../../core/timeline/datasets.ts'
import type { BucketLabels } from '../../core/timeline/labels.ts'
import type { Series } from '../../core/timeline/series.ts'
import { withinChunkTimeout } from '../kit/base/chunk-timeout.ts'
import { useLanguage, useSession, useTheme } from '../kit/base/hooks.ts'
import { PaletteProbes, readPalette } from './palette.tsx'
import type { Plot, Pointed } from './plot.ts'
import { Tooltip } from './tooltip.tsx'

interface ChartProps {
  series: Series
  hidden: readonly Dataset[]
  /** A new object builds the plot afresh. */
  labels: BucketLabels
  summary: string
  /** The chart's code could not be fetched. */
  onUnavailable(): void
}

const PLOT_HEIGHT = 272

export function Chart({
  series,
  hidden,
  labels,
  summary,
  onUnavailable,
}: ChartProps): ReactElement {
  const language = useLanguage()
  const theme = useTheme()
  const now = useStore(useSession().shared(createNow))
  const frame = useRef<HTMLDivElement>(null)
  const container = useRef<HTMLDivElement>(null)
  const plot = useRef<Plot>(undefined)
  const [revision, setRevision] = useState(0)
  const [pointed, setPointed] = useState<Pointed>()
  const redraw = useCallback(() => setRevision((count) => count + 1), [])
  const { buckets } = series

  useEffect(() => {
    const element = container.current
    if (!element) return
    let wanted = true
    // Colours can change unnoticed while the element is hidden.
    const observer = new ResizeObserver(redraw)
    withinChunkTimeout(import('./plot.ts')).then(({ createPlot }) => {
      if (!wanted) return
      plot.current = createPlot(element, labels, setPointed)
      observer.observe(element)
      redraw()
    }, onUnavailable)
    return () => {
      wanted = false
      observer.disconnect()
      plot.current?.remove()
      plot.current = undefined
    }
  }, [labels, onUnavailable, redraw])

  useEffect(() => {
    if (!frame.current?.isConnected) return
    plot.current?.draw({ buckets, hidden, language, now, palette: readPalette(frame.current) })
  }, [buckets, hidden, language, now, theme, revision])

  const bucket = pointed && buckets[pointed.index]
  return (
    <div
      ref={frame}
      part="chart"
      role="img"
      aria-label={summary}
      css={{ position: 'relative', height: PLOT_HEIGHT }}
      onTransitionEnd={redraw}
    >
      <PaletteProbes />
      <div ref={container} aria-hidden css={{ position: 'absolute', inset: 0 }} />
      {bucket && (
        <Tooltip
          title={labels.title(bucket.start)}
          counts={bucket.counts}
          hidden={hidden}
          x={pointed.x}
        />
      )}
    </div>
  )
}
