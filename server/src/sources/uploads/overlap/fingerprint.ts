import type { NetworkEvent } from '../../../parsing/events/event.ts'
import { inBulkSlices } from '../../../platform/process/slices.ts'
import { QUARTER } from '../../../traffic/store/quarters.ts'
import type { EventsDigest } from '../tables.ts'

// Fingerprints and checksums are stored, so a change to either needs a migration.

/** A double holds 53 bits, and the second within a quarter hour takes ten. */
const HASH_RANGE = 2 ** 43

export interface Fingerprinted {
  event: NetworkEvent
  /** Tells events of one quarter hour apart. Sorted, those of each second are together. */
  fingerprint: number
  /** With it, the stored event gives the fingerprint again. */
  format?: string
}

const [SPACE, COMMA, ZERO] = [32, 44, 48]

/**
 * The mixing of cyrb53, over a text that is given in pieces. Joining them, or a call of node:crypto
 * for each event, would cost several times as much.
 */
class Hash {
  // A typed array keeps all 32 bits out of the heap.
  private readonly state = Int32Array.of(0, 0)

  start(): this {
    this.state[0] = 0xdeadbeef
    this.state[1] = 0x41c6ce57
    return this
  }

  code(code: number): this {
    const { state } = this
    state[0] = Math.imul((state[0] ?? 0) ^ code, 2654435761)
    state[1] = Math.imul((state[1] ?? 0) ^ code, 1597334677)
    return this
  }

  text(text: string): this {
    let low = this.state[0] ?? 0
    let high = this.state[1] ?? 0
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at)
      low = Math.imul(low ^ code, 2654435761)
      high = Math.imul(high ^ code, 1597334677)
    }
    this.state[0] = low
    this.state[1] = high
    return this
  }

  /** The digits of a whole number that is not negative. */
  digits(number: number): this {
    if (number >= 10) this.digits(Math.floor(number / 10))
    return this.code(ZERO + (number % 10))
  }

  /** A space, and then the text. */
  word(text = ''): this {
    return this.code(SPACE).text(text)
  }

  end(): number {
    let low = this.state[0] ?? 0
    let high = this.state[1] ?? 0
    low = Math.imul(low ^ (low >>> 16), 2246822507) ^ Math.imul(high ^ (high >>> 13), 3266489909)
    high = Math.imul(high ^ (high >>> 16), 2246822507) ^ Math.imul(low ^ (low >>> 13), 3266489909)
    return (high >>> 21) * 2 ** 32 + (low >>> 0)
  }
}

const hash = new Hash()

/** The bounds of the fingerprints of the same second, the upper one exclusive. */
export function sameSecond(fingerprint: number): [from: number, to: number] {
  const from = fingerprint - (fingerprint % HASH_RANGE)
  return [from, from + HASH_RANGE]
}

/**
 * Leaves out what a later line may add, such as the answer. The format is part of it, as two kinds
 * of log tell different things about one contact.
 */
export function fingerprintOf(event: NetworkEvent, format: string): number {
  const offset = Math.floor(event.time % QUARTER)
  hash.start().digits(offset).word(format).word(event.source)
  hash.word(event.client).word(event.destination).word(event.queryType)
  hash.word(event.destinationPort?.toString()).word(event.protocol).word(event.url)
  return Math.floor(offset / 1000) * HASH_RANGE + hash.end()
}

export async function fingerprintAll(
  events: readonly NetworkEvent[],
  format = '',
): Promise<Fingerprinted[]> {
  const all: Fingerprinted[] = []
  for await (const slice of inBulkSlices(events)) {
    for (const event of slice)
      all.push({ event, fingerprint: fingerprintOf(event, format), format })
  }
  return all
}

export function emptyDigest(): EventsDigest {
  return { count: 0, checksum: 0, first: 0 }
}

/** The checksum also covers the answer and the whole time. */
export function addToDigest(digest: EventsDigest, { event, fingerprint }: Fingerprinted): void {
  if (digest.count++ === 0) digest.first = fingerprint
  hash
    .start()
    .digits(Math.floor(event.time / QUARTER))
    .word(event.responseCode)
    .word()
  event.answers?.forEach((answer, index) => (index > 0 ? hash.code(COMMA) : hash).text(answer))
  const rest = hash.word(event.destinationAddress).end()
  digest.checksum = (digest.checksum + (fingerprint % HASH_RANGE) + rest) % HASH_RANGE
}
