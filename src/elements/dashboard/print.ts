import { css } from '@emotion/react'
import { useEffect, type RefObject } from 'react'
import { token } from '../kit/theme/tokens.ts'

/** The room inside a card on A4 or Letter, in pixels. */
const PAPER_WIDTH = 660

export const report = css`
  @media print {
    display: block;
    color-scheme: light;
    color: ${token.text};
    print-color-adjust: exact;
    [data-print='hide'],
    [part~='panel-actions'],
    [part~='button'],
    dialog {
      display: none;
    }
    [part~='card'] {
      padding: 16px;
      box-shadow: none;
      break-inside: avoid;
    }
    [part~='chart'] {
      width: var(--_sonde-chart-width);
      zoom: var(--_sonde-chart-zoom);
    }
    > * + * {
      margin-top: 16px;
    }
  }
`

export const reportFacts = css`
  display: none;
  max-width: 60%;
  > div {
    display: grid;
    grid-template-columns: 6em 1fr;
  }
  dt {
    color: ${token.textMuted};
  }
  @media print {
    display: block;
  }
`

/** A canvas is not drawn again for paper, so it keeps its width and is scaled to fit. */
export function useChartOnPaper(frame: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function fit(): void {
      const chart = frame.current?.querySelector<HTMLElement>('[part~="chart"]')
      if (!chart?.offsetWidth) return
      const zoom = Math.min(1, PAPER_WIDTH / chart.offsetWidth)
      chart.style.setProperty('--_sonde-chart-width', `${chart.offsetWidth}px`)
      chart.style.setProperty('--_sonde-chart-zoom', String(zoom))
    }
    addEventListener('beforeprint', fit)
    return () => removeEventListener('beforeprint', fit)
  }, [frame])
}
