import { atom, type ReadableAtom } from 'nanostores'
import { readItem, writeItem } from '../session/storage.ts'
import type { Session } from '../session/types.ts'

const FORMAT = 1

/** How far a marketplace purchase has come in this tab. Empty when there is none. */
export interface Purchase {
  /** The `aws_subscription` that waits to be linked. */
  subscription?: string
  /** Set by the activation card, which asks before it links. A plain login links at once. */
  asksFirst?: boolean
  /** The card was left at sign-in, not at sign-up. */
  signsIn?: boolean
  /** The uuid of a new company that gets the subscription once its address is confirmed. */
  registered?: string
  /** A subscription that needs nothing more, though a reloaded page may offer it again. */
  finished?: string
  /** The HTTP status of the attempt to link it. */
  status?: number
  /** What the account screens must tell the person. */
  notice?: 'purchase-failed' | 'customer-manager'
}

export interface PendingPurchase {
  $purchase: ReadableAtom<Purchase>
  /** Replaces what is known. `{}` forgets the purchase. */
  keep(purchase: Purchase): void
}

function parse(text: string | null): Purchase {
  try {
    const { format, purchase } = JSON.parse(text ?? '')
    return format === FORMAT ? { ...purchase } : {}
  } catch {
    return {}
  }
}

/** Use it through `session.shared`. It survives a reload and a visit to an identity provider. */
export function createPendingPurchase(session: Session): PendingPurchase {
  const { tabStorage } = session.environment
  const $purchase = atom<Purchase>({})
  let key: string | undefined

  function keep(purchase: Purchase): void {
    const isEmpty = Object.keys(purchase).length === 0
    const text = isEmpty ? null : JSON.stringify({ format: FORMAT, purchase })
    if (key) writeItem(tabStorage, key, text)
    $purchase.set(purchase)
  }

  session.$settings.subscribe(({ scope = '' }) => {
    const apiUrl = session.$apiUrl.get()
    const next = apiUrl && `sonde.purchase ${apiUrl} ${scope}`.trim()
    if (next === key) return
    const early = key ? {} : $purchase.get()
    key = next
    keep(Object.keys(early).length > 0 ? early : parse(key ? readItem(tabStorage, key) : null))
  })

  return { $purchase, keep }
}
