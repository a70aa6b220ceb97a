import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import { formatExact } from '../../../core/format/number-formats.ts'
import { DATASET_NAMES, DATASETS } from '../../../core/threats/timeline/datasets.ts'
import type { BucketLabels } from '../../../core/threats/timeline/labels.ts'
import type { Counts, Series } from '../../../core/threats/timeline/series.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { textSize, token } from '../../ui/theme/tokens.ts'
import { BODY_HEIGHT } from './styles.ts'

const tableScroller = css`
  max-height: ${BODY_HEIGHT};
  overflow: auto;
  @media print {
    max-height: none;
  }
  table {
    width: 100%;
    border-spacing: 0;
    font-size: ${textSize(13)};
    white-space: nowrap;
  }
  th,
  td {
    padding: 8px 12px;
    border-bottom: 1px solid ${token.border};
    font-weight: 400;
    text-align: end;
  }
  th:first-of-type {
    text-align: start;
  }
  td[data-zero] {
    color: ${token.textMuted};
  }
  :is(thead, tfoot) :is(th, td) {
    position: sticky;
    inset-block: 0;
    background: ${token.surfaceMuted};
    font-weight: 600;
  }
`

function CountsRow({ title, counts }: { title: string; counts: Counts }): ReactElement {
  const language = useLanguage()
  return (
    <tr>
      <th scope="row">{title}</th>
      {DATASETS.map((name) => (
        <td key={name} data-zero={counts[name] === 0 || undefined}>
          {formatExact(counts[name], language)}
        </td>
      ))}
    </tr>
  )
}

export default function DataTable({
  series,
  labels,
}: {
  series: Series
  labels: BucketLabels
}): ReactElement {
  const t = useTranslate()
  return (
    <div role="group" aria-label={t('Threats over time')} tabIndex={0} css={tableScroller}>
      <table part="table" aria-label={t('Threats over time')}>
        <thead>
          <tr>
            <th scope="col">{t('Time')}</th>
            {DATASETS.map((name) => (
              <th key={name} scope="col">
                {t(DATASET_NAMES[name])}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {series.buckets.map(({ start, counts }) => (
            <CountsRow key={start} title={labels.text(start)} counts={counts} />
          ))}
        </tbody>
        <tfoot>
          <CountsRow title={t('Total')} counts={series.totals} />
        </tfoot>
      </table>
    </div>
  )
}
