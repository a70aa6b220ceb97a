import type { NetworkEvent } from '../events/event.ts'
import { numberOf } from '../files/number.ts'

const SLOTS = 2 ** 16
/** How far apart the two sides of NAT may date one connection. */
export const SAME_TRANSLATION = 5_000

/**
 * Recent connections as they look outside NAT. Nearly every record adds one and few are looked for
 * again, so only a hash is kept, and a newer one takes an older one's slot.
 */
export class Translations {
  private readonly hashes = new Int32Array(SLOTS)
  private readonly times = new Float64Array(SLOTS)
  private readonly ports = new Uint16Array(SLOTS)
  private isEmpty = true

  add(address: string, port: string, event: NetworkEvent): void {
    const hash = hashOf(address, event)
    const slot = slotOf(hash, port)
    this.hashes[slot] = hash
    this.times[slot] = event.time
    this.ports[slot] = event.destinationPort ?? 0
    this.isEmpty = false
  }

  has(address: string, port: string, event: NetworkEvent): boolean {
    if (this.isEmpty) return false
    const hash = hashOf(address, event)
    const slot = slotOf(hash, port)
    if (this.hashes[slot] !== hash || this.ports[slot] !== event.destinationPort) return false
    return Math.abs(event.time - (this.times[slot] ?? 0)) <= SAME_TRANSLATION
  }
}

/** Between two addresses, each client port has a slot of its own. */
function slotOf(hash: number, port: string): number {
  return (hash + numberOf(port)) & (SLOTS - 1)
}

function hashOf(address: string, { destination, destinationAddress }: NetworkEvent): number {
  return fnv1a(destinationAddress ?? destination, fnv1a(address, 0x811c9dc5 | 0) ^ address.length)
}

function fnv1a(text: string, seed: number): number {
  let hash = seed
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash
}
