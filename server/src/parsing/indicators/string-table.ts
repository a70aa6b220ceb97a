const HEADER_BYTES = 3
const NEWLINE = 10
const DOT = 46

/**
 * A map from ASCII strings to one byte, in two flat arrays. A million names take about a third of
 * the memory of a Map, give the garbage collector nothing to walk, and a suffix of a string can be
 * looked up without copying it.
 */
export class StringTable {
  size = 0
  /** Entries of value (1 byte), length (2) and text. Offset 0 is unused: it marks a free slot. */
  private entries = Buffer.alloc(256)
  private used = 1
  /** Pairs of hash and offset, probed linearly. */
  private slots = new Int32Array(32)
  /** A Bloom filter. It stays in the processor's cache, and spares most misses a look at `slots`. */
  private filter = new Int32Array(2)

  /** The value of the key that runs from `start` to the end of `text`. */
  get(text: string, start = 0): number | undefined {
    if (this.size === 0) return undefined
    const hash = hashOf(text, start)
    const offset = this.mayHold(hash) && this.slots[this.slotOf(text, start, hash) + 1]
    return offset ? this.entries[offset] : undefined
  }

  /** False if neither a name nor any of its parents is a key. It reads the name once. */
  mayHoldParent(name: string): boolean {
    if (this.size === 0) return false
    let hash = SEED
    for (let index = name.length - 1; index >= 0; index--) {
      const code = name.charCodeAt(index)
      if (code === DOT && this.mayHold(hash)) return true
      hash = extendHash(hash, code)
    }
    return this.mayHold(hash)
  }

  /** Keeps the first value that a key was given, and gives that if the key was there. */
  add(key: string, value: number): number | undefined {
    if (this.size * 3 > this.slots.length) this.growSlots()
    const hash = hashOf(key, 0)
    const slot = this.slotOf(key, 0, hash)
    const known = this.slots[slot + 1]
    if (known) return this.entries[known]

    const end = this.used + HEADER_BYTES + key.length
    if (end > this.entries.length) {
      this.entries = Buffer.concat([this.entries], Math.ceil(end * 1.5))
    }
    this.entries[this.used] = value
    this.entries.writeUInt16LE(key.length, this.used + 1)
    this.entries.write(key, this.used + HEADER_BYTES, 'latin1')
    this.fill(slot, hash, this.used)
    this.used = end
    this.size++
    return undefined
  }

  replace(key: string, value: number): void {
    const offset = this.slots[this.slotOf(key, 0, hashOf(key, 0)) + 1]
    if (offset) this.entries[offset] = value
  }

  /** Every key, each on a line. */
  toLines(): Buffer {
    const lines = Buffer.from(this.entries.subarray(0, this.used))
    let end = 0
    for (let offset = 1; offset < this.used;) {
      const start = offset + HEADER_BYTES
      offset = start + this.entries.readUInt16LE(offset + 1)
      lines.copyWithin(end, start, offset)
      end += offset - start
      lines[end++] = NEWLINE
    }
    return lines.subarray(0, end)
  }

  private mayHold(hash: number): boolean {
    const bits = filterBits(hash)
    return ((this.filter[hash & (this.filter.length - 1)] ?? 0) & bits) === bits
  }

  private fill(slot: number, hash: number, offset: number): void {
    this.slots[slot] = hash
    this.slots[slot + 1] = offset
    const word = hash & (this.filter.length - 1)
    this.filter[word] = (this.filter[word] ?? 0) | filterBits(hash)
  }

  private slotOf(text: string, start: number, hash: number): number {
    const mask = this.slots.length - 2
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const offset = this.slots[slot + 1]
      if (!offset) return slot
      if (this.slots[slot] === hash && this.keyAt(offset) === text.slice(start)) return slot
    }
  }

  private keyAt(offset: number): string {
    const start = offset + HEADER_BYTES
    return this.entries.toString('latin1', start, start + this.entries.readUInt16LE(offset + 1))
  }

  private growSlots(): void {
    const old = this.slots
    this.slots = new Int32Array(old.length * 2)
    this.filter = new Int32Array(this.filter.length * 2)
    const mask = this.slots.length - 2
    for (let from = 0; from < old.length; from += 2) {
      const hash = old[from] ?? 0
      const offset = old[from + 1]
      if (!offset) continue
      let slot = hash & mask
      while (this.slots[slot + 1]) slot = (slot + 2) & mask
      this.fill(slot, hash, offset)
    }
  }
}

// Random, so that a list cannot be written to make its entries collide.
const SEED = crypto.getRandomValues(new Int32Array(1))[0] ?? 0

function extendHash(hash: number, code: number): number {
  const mixed = Math.imul(hash ^ code, 0x5bd1e995)
  return mixed ^ (mixed >>> 15)
}

/** From the end, so that a name's hash passes through those of its parents. */
function hashOf(text: string, start: number): number {
  let hash = SEED
  for (let index = text.length - 1; index >= start; index--) {
    hash = extendHash(hash, text.charCodeAt(index))
  }
  return hash
}

/** Three bits of one word. A shift takes its count modulo 32. */
function filterBits(hash: number): number {
  const mixed = Math.imul(hash, 0x9e3779b1)
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17))
}
