import type { ReactElement } from 'react'
import { formatExact } from '../../core/rules/number-formats.ts'
import { DATASET_NAMES, DATASETS } from '../../core/timeline/datasets.ts'
import type { BucketLabels } from '../../core/timeline/labels.ts'
import type { Counts, Series } from '../../core/timeline/series.ts'
import { useLanguage, useTranslate } from '../kit/base/hooks.ts'
import { tableScroller } from './styles.ts'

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

export function DataTable({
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
            <CountsRow key={start} title={labels.title(start)} counts={counts} />
          ))}
        </tbody>
        <tfoot>
          <CountsRow title={t('Total')} counts={series.totals} />
        </tfoot>
      </table>
    </div>
  )
}
