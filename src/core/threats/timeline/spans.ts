import { isoRange } from '../dashboard/filter.ts'
import type { TimeRange } from '../../../contract/rules/buckets.ts'
import { DISPLAY_GROUPS } from '../../../contract/rules/threats.ts'
import { THREAT_DATASETS, type Dataset } from './datasets.ts'
import type { Series } from './series.ts'

const FEWEST_HOURS = 2

/** From one bucket to another, both included, in either order. */
export function spanOf({ buckets, end }: Series, one: number, other = one): TimeRange {
  return {
    from: buckets[Math.min(one, other)]?.start ?? end,
    to: buckets[Math.max(one, other) + 1]?.start ?? end,
  }
}

/** Half of the buckets, around one of them. Undefined when there is no more detail to see. */
export function halfAround(series: Series, index: number): TimeRange | undefined {
  const { length } = series.buckets
  if (length <= FEWEST_HOURS) return undefined
  const kept = Math.ceil(length / 2)
  const first = Math.max(0, Math.min(index - Math.floor(kept / 2), length - kept))
  return spanOf(series, first, first + kept - 1)
}

export function incidentsPath(
  range: TimeRange,
  hidden: readonly Dataset[],
  labels: readonly string[],
): string {
  const query = new URLSearchParams(isoRange(range))
  const shown = THREAT_DATASETS.filter((name) => !hidden.includes(name))
  // Even with all on show, since sign-ins and reported mail make incidents and have no bars.
  query.set('type', shown.flatMap((name) => DISPLAY_GROUPS[name]).join())
  if (labels.length > 0) query.set('labels', labels.join())
  return `/incidents?${query}`
}
