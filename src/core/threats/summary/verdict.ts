import type { Summary } from '../../../contract/api/summary.ts'
import { hasGap } from '../../../contract/guidance/coverage.ts'

export type Verdict =
  | 'threats'
  | 'threats-elsewhere'
  | 'unchecked'
  | 'silent'
  | 'no-data'
  | 'incomplete'
  | 'outdated'
  | 'handled'
  | 'clear'

/** Finding nothing is good news only if there was traffic, and all of it was checked, and that still holds. */
export function verdictOf(summary: Summary, isOutdated = false): Verdict {
  const { all_open_incidents: open, coverage, incidents, totals } = summary
  const silent = coverage.gaps.find(({ kind }) => kind === 'silent_collectors')
  if (open.total > 0) return 'threats'
  if (open.outside_labels > 0) return 'threats-elsewhere'
  if (!summary.latest_event_at && hasGap(coverage, 'no_recent_data')) return 'silent'
  if (hasGap(coverage, 'no_indicators')) return 'unchecked'
  // Someone who only uploads logs is not waiting for data.
  if (hasGap(coverage, 'no_recent_data') && coverage.collectors > 0) return 'silent'
  if (silent?.count === coverage.collectors) return 'silent'
  if (totals.events === 0) return 'no-data'
  if (coverage.gaps.length > 0) return 'incomplete'
  if (isOutdated) return 'outdated'
  return incidents.total > 0 ? 'handled' : 'clear'
}
