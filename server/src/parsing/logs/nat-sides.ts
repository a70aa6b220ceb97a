import { msg } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import { isPrivateScope, scopeOf } from '../events/private-address.ts'
import { DigestMap, digestOf } from '../files/digest-map.ts'
import type { Skip } from '../files/skips.ts'
import { SAME_TRANSLATION, Translations } from './translations.ts'

const MAX_CONNECTIONS = 25_000

export const OUTSIDE_NAT: Skip = {
  skip: msg('Further records of a connection that is already counted'),
}

/** A connection's source port, and what NAT made of its source. */
export interface NatSource {
  clientPort?: string
  natAddress?: string
  natPort?: string
}

function keyOf(client: string, port: string, event: NetworkEvent): number {
  const server = event.destinationAddress ?? event.destination
  return digestOf(client, port, server, String(event.destinationPort ?? event.queryType))
}

/** Finds the connections that a log shows on both sides of NAT, whichever devices wrote them. */
export class NatSides {
  private readonly translations = new Translations()
  /** Those that may be the outer side of a connection whose inside record is yet to come. */
  private outer?: DigestMap<NetworkEvent>
  /** It may be private, behind a provider's router. */
  private lastNatAddress?: string
  private readonly withdraw: (event: NetworkEvent, why: Skip) => void

  /** `withdraw` takes back an event, unless it has been handed over. */
  constructor(withdraw: NatSides['withdraw']) {
    this.withdraw = withdraw
  }

  /** Whether this is a connection seen again further out, under the address that NAT gave it. */
  isOuter(event: NetworkEvent, { clientPort, natAddress, natPort }: NatSource): boolean {
    if (natAddress && natPort && natAddress !== event.client) {
      this.lastNatAddress = natAddress
      this.translations.add(natAddress, natPort, event)
      const outer = this.outer?.get(keyOf(natAddress, natPort, event))
      if (outer && Math.abs(outer.time - event.time) <= SAME_TRANSLATION) {
        this.withdraw(outer, OUTSIDE_NAT)
      }
    }
    const isPlain = event.action !== 'blocked' && !event.url && !event.destinationAddress
    if (!isPlain || !clientPort) return false
    if (this.translations.has(event.client, clientPort, event)) return true
    if (event.client === this.lastNatAddress || !isPrivateScope(scopeOf(event.client))) {
      this.outer ??= new DigestMap(MAX_CONNECTIONS)
      const key = keyOf(event.client, clientPort, event)
      const known = this.outer.get(key)
      // Of a connection's several records, the first is the event.
      if (!known || event.time - known.time > SAME_TRANSLATION) this.outer.set(key, event)
    }
    return false
  }
}
