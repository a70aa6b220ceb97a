import type { ReactElement } from 'react'
import { formatExact } from '../../../core/format/number-formats.ts'
import type { ErasurePreview } from '../../../contract/api/erasure.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'

/** What erasing the data of a collector or an upload would take, and what it would leave. */
export function ErasureSummary({ preview }: { preview: ErasurePreview }): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const figures: [string, number][] = [
    [t('Events deleted'), preview.events],
    [t('Findings deleted'), preview.findings],
    [t('Incidents deleted'), preview.incidents_deleted],
    [t('Incidents kept only for their comments and history'), preview.incidents_kept_for_notes],
    [t('Incidents that keep other findings'), preview.incidents_reduced],
  ]
  return (
    <dl css={{ display: 'grid', gap: 6, margin: 0 }}>
      {figures.map(([name, count]) => (
        <div key={name} css={{ display: 'flex', justifyContent: 'space-between', gap: 16 }}>
          <dt>{name}</dt>
          <dd css={{ margin: 0, fontWeight: 600, fontVariantNumeric: 'tabular-nums' }}>
            {formatExact(count, language)}
          </dd>
        </div>
      ))}
    </dl>
  )
}
