import type { ReactElement } from 'react'
import { formatNumber } from '../../core/rules/number-formats.ts'
import { canToggle, DATASET_NAMES, DATASETS, type Dataset } from '../../core/timeline/datasets.ts'
import type { Counts } from '../../core/timeline/series.ts'
import { useLanguage, useTranslate } from '../kit/base/hooks.ts'
import { Row } from '../kit/controls/layout.tsx'
import { DATASET_COLORS, legendButton } from './styles.ts'

interface LegendProps {
  totals: Counts
  hidden: readonly Dataset[]
  onToggle(dataset: Dataset): void
}

export function Swatch({ dataset }: { dataset: Dataset }): ReactElement {
  const shape = { flex: 'none', width: 10, height: dataset === 'All' ? 3 : 10, borderRadius: 3 }
  return <span css={{ ...shape, background: DATASET_COLORS[dataset], forcedColorAdjust: 'none' }} />
}

export function Legend({ totals, hidden, onToggle }: LegendProps): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  return (
    <Row part="legend" role="group" aria-label={t('Datasets shown')} gap={6}>
      {DATASETS.map((name) => (
        <button
          key={name}
          type="button"
          part="legend-item"
          aria-pressed={!hidden.includes(name)}
          aria-disabled={!canToggle(hidden, name)}
          css={legendButton}
          onClick={() => onToggle(name)}
        >
          <Swatch dataset={name} />
          {t(DATASET_NAMES[name])} <strong>{formatNumber(totals[name], language)}</strong>
        </button>
      ))}
    </Row>
  )
}
