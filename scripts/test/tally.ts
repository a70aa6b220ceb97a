import { appendFileSync } from 'node:fs'

export interface Tally {
  passed: number
  failed: number
}

/** Prints the closing line and ends the process, with a failure if any test failed or none ran. */
export function finish(tallies: Tally[]): never {
  const passed = tallies.reduce((sum, tally) => sum + tally.passed, 0)
  const failed = tallies.reduce((sum, tally) => sum + tally.failed, 0)
  // CI adds up several runs from this file.
  if (process.env.TALLY_FILE) appendFileSync(process.env.TALLY_FILE, `${passed} ${failed}\n`)
  console.log(`\nTests: ${passed} passed, ${failed} failed`)
  process.exit(failed === 0 && passed > 0 ? 0 : 1)
}
