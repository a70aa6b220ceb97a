import { DAY } from '../rules/wall-clock.ts'
import type { Report } from './report.ts'

export type Verdict = 'threats' | 'silent' | 'handled' | 'clear' | 'no-data'

const LONGEST_SILENCE = DAY

/** The period includes the present, and nothing has been seen for a long time. */
export function isSilent({ range, latest_event_at }: Report, now: number): boolean {
  const latest = latest_event_at ? Date.parse(latest_event_at) : -Infinity
  return range.from <= now && now < range.to && now - latest > LONGEST_SILENCE
}

/** Finding nothing is good news only while there is something to look at. */
export function verdictOf(report: Report, now: number): Verdict {
  if (report.open_incidents.total > 0) return 'threats'
  if (isSilent(report, now)) return 'silent'
  if (report.incidents.total > 0) return 'handled'
  return report.totals.events > 0 ? 'clear' : 'no-data'
}
