import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import type { SizedWindow } from './scope.ts'

/** A window this small costs little more than its last hours would. */
const SMALL_WINDOW = 20_000
/** A larger one waits this long for each of its events, and an hour at most. */
const WAIT_MS_AN_EVENT = 10
/** Nothing else looks at events that are older than the last hours, so they wait no longer. */
const LONGEST_FOR_OLD_MS = 60_000

interface Pace {
  /** How long these windows may wait while their last hours are looked at. */
  usualWait(windows: SizedWindow[]): number
  /** How long they may wait with older events in them. It counts from when they were last judged. */
  waitLeft(companyId: number, windows: SizedWindow[]): number
  noteJudged(companyId: number, day: number): void
}

function usualWait(windows: SizedWindow[]): number {
  const events = Math.max(0, ...windows.map((window) => window.events))
  return events <= SMALL_WINDOW ? 0 : Math.min(HOUR, events * WAIT_MS_AN_EVENT)
}

/** When this process last judged each window. To forget it only costs time. */
export function pace(): Pace {
  const judgedAt = new Map<string, number>()
  return {
    usualWait,
    waitLeft(companyId, windows) {
      const times = windows.map(({ day }) => judgedAt.get(`${companyId} ${day}`) ?? -Infinity)
      const since = performance.now() - Math.min(performance.now(), ...times)
      return Math.max(0, Math.ceil(Math.min(usualWait(windows), LONGEST_FOR_OLD_MS) - since))
    },
    noteJudged(companyId, day) {
      judgedAt.delete(`${companyId} ${day}`)
      judgedAt.set(`${companyId} ${day}`, performance.now())
      for (const [key, at] of judgedAt) {
        if (at > performance.now() - HOUR) return
        judgedAt.delete(key)
      }
    },
  }
}
