import { useStore } from '@nanostores/react'
import { useCallback, useEffect, useRef, useState, type ReactElement } from 'react'
import { createNow } from '../../core/dashboard/now.ts'
import type { Dataset } from '../../core/timeline/datasets.ts'
import type { BucketLabels } from '../../core/timeline/labels.ts'
import type { Series } from '../../core/timeline/series.ts'
import { withinChunkTimeout } from '../kit/base/chunk-timeout.ts'
import { useLanguage, useSession, useTheme } from '../kit/base/hooks.ts'
import { Cursor, type CursorActions } from './cursor.tsx'
import { PaletteProbes, readPalette } from './palette.tsx'
import type { Pane, Plot } from './plot.ts'

interface ChartProps extends CursorActions {
  series: Series
  hidden: readonly Dataset[]
  /** A new object builds the plot afresh. */
  labels: BucketLabels
  summary: string
  /** The chart's code could not be fetched. */
  onUnavailable(): void
}

const PLOT_HEIGHT = 272
const FILL = { position: 'absolute', inset: 0 } as const

export function Chart({
  series,
  hidden,
  labels,
  summary,
  onUnavailable,
  ...actions
}: ChartProps): ReactElement {
  const language = useLanguage()
  const theme = useTheme()
  const now = useStore(useSession().shared(createNow))
  const frame = useRef<HTMLDivElement>(null)
  const container = useRef<HTMLDivElement>(null)
  const plot = useRef<Plot>(undefined)
  const [revision, setRevision] = useState(0)
  const [pane, setPane] = useState<Pane>()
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
      plot.current = createPlot(element, labels, setPane)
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

  return (
    <div
      ref={frame}
      part="chart"
      css={{ position: 'relative', height: PLOT_HEIGHT }}
      onTransitionEnd={redraw}
    >
      <PaletteProbes />
      <div role="img" aria-label={summary} css={FILL}>
        <div ref={container} aria-hidden css={FILL} />
      </div>
      {pane && <Cursor series={series} hidden={hidden} labels={labels} pane={pane} {...actions} />}
    </div>
  )
}
