import type { ReactElement } from 'react'
import { MESSAGES } from '../../core/marketplace/messages.ts'
import type { Purchase } from '../../core/marketplace/pending.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'

/** What went wrong with a purchase, for the account screens. */
export default function PurchaseNotice({ notice }: Pick<Purchase, 'notice'>): ReactElement | null {
  const t = useTranslate()
  if (!notice) return null
  if (notice === 'customer-manager') return <Alert tone="danger">{t(MESSAGES.manager)}</Alert>
  return (
    <Alert tone="danger" title={t(MESSAGES.failed)}>
      {t(MESSAGES.failedHint)}
    </Alert>
  )
}
