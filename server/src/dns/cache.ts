import type { Answer } from './answer.ts'

/** Roughly what an entry's key and objects take beside its packet. */
const ENTRY_OVERHEAD_BYTES = 600

export interface AnswerCache {
  get(key: string): Answer | undefined
  set(key: string, answer: Answer): void
}

/**
 * Keeps answers until their TTL ends, in two generations: when the young one fills its half of the
 * space, the old one goes. A name in use moves to the young one, and a hit costs one look-up.
 */
export function createAnswerCache(maxBytes: number): AnswerCache {
  let young = new Map<string, Answer>()
  let old = new Map<string, Answer>()
  let youngBytes = 0

  function set(key: string, answer: Answer): void {
    if (answer.lifetime === 0) return
    const bytes = answer.packet.length + ENTRY_OVERHEAD_BYTES
    if (youngBytes + bytes > maxBytes / 2) {
      old = young
      young = new Map()
      youngBytes = 0
    }
    young.set(key, answer)
    youngBytes += bytes
  }

  function get(key: string): Answer | undefined {
    const recent = young.get(key)
    const answer = recent ?? old.get(key)
    if (!answer || performance.now() - answer.receivedAt >= answer.lifetime * 1000) return undefined
    if (!recent) set(key, answer)
    return answer
  }

  return { get, set }
}
