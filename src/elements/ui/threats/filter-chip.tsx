import type { ReactElement } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../controls/button.tsx'
import { CloseIcon } from '../icons/actions.tsx'

/** A part of a filter that came with a link and has no field. Pressing it lifts that part. */
export function FilterChip({ name, onRemove }: { name: string; onRemove(): void }): ReactElement {
  const t = useTranslate()
  return (
    <Button
      size="small"
      aria-label={t('Remove the filter: {name}', { name })}
      css={{ maxWidth: '100%', overflowWrap: 'anywhere' }}
      onClick={onRemove}
    >
      {name}
      <CloseIcon />
    </Button>
  )
}
