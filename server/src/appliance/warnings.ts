const REPEAT_AFTER_MS = 60_000
const REMEMBERED_LINES = 100

/** Prints each line at most once a minute. */
export function createWarnings(print: (line: string) => void): (line: string) => void {
  const printedAt = new Map<string, number>()
  return (line) => {
    if (performance.now() - (printedAt.get(line) ?? -Infinity) < REPEAT_AFTER_MS) return
    if (printedAt.size >= REMEMBERED_LINES) printedAt.clear()
    printedAt.set(line, performance.now())
    print(line)
  }
}
