const QUIET_MS = 700
const LONGEST_WAIT_MS = 5_000

/** Says when queries have waited long enough for their answers: at a lull, or after five seconds. */
interface Patience {
  hear(): void
  isOver(): boolean
  reset(): void
}

export function createPatience(): Patience {
  let first: number | undefined
  let last = 0
  return {
    hear() {
      last = performance.now()
      first ??= last
    },
    isOver() {
      const now = performance.now()
      return first !== undefined && (now - last >= QUIET_MS || now - first >= LONGEST_WAIT_MS)
    },
    reset: () => void (first = undefined),
  }
}
