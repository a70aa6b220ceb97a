import type { ReactElement } from 'react'
import { useTranslate } from '../kit/base/hooks.ts'
import { Card } from '../kit/controls/card.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { LockIcon } from '../kit/icons/objects.tsx'

export function ManagersOnly(): ReactElement {
  const t = useTranslate()
  return (
    <Card>
      <EmptyState icon={<LockIcon size={24} />} title={t('This is for customer managers')}>
        {t('The operator of this service can make you one.')}
      </EmptyState>
    </Card>
  )
}
