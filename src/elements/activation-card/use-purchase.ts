import { useStore } from '@nanostores/react'
import { createPendingPurchase, type Purchase } from '../../core/marketplace/pending.ts'
import { useSession } from '../kit/base/hooks.ts'

export function usePurchase(): Purchase {
  return useStore(useSession().shared(createPendingPurchase).$purchase)
}
