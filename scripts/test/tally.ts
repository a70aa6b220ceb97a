import { appendFileSync } from 'node:fs'

export interface Tally {
  passed: number
  failed: number
  failures: string[]
}

/** Prints the closing line and ends the process, with a failure if any test failed or none ran. */
export function finish(tallies: Tally[]): never {
  const passed = tallies.reduce((sum, tally) => sum + tally.passed, 0)
  const failed = tallies.reduce((sum, tally) => sum + tally.failed, 0)
  const failures = tallies.flatMap((tally) => tally.failures).join('')
  // CI adds up several runs from these files, and repeats their failures at the end of its log.
  const { TALLY_FILE, FAILURES_FILE } = process.env
  if (TALLY_FILE) appendFileSync(TALLY_FILE, `${passed} ${failed}\n`)
  if (FAILURES_FILE) appendFileSync(FAILURES_FILE, failures)
  console.log(`\n${failures}Tests: ${passed} passed, ${failed} failed`)
  process.exit(failed === 0 && passed > 0 ? 0 : 1)
}
