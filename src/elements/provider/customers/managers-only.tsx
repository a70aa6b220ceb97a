import type { ReactElement } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { Card } from '../../ui/controls/card.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { LockIcon } from '../../ui/icons/objects.tsx'

export function ManagersOnly(): ReactElement {
  const t = useTranslate()
  return (
    <Card>
      <EmptyState icon={<LockIcon size={24} />} title={t('This is for customer managers')}>
        {t('An admin can ask to become one under Settings, Provider.')}
      </EmptyState>
    </Card>
  )
}
