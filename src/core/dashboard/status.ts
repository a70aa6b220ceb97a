import { createLoader, type Loader } from '../loader/loader.ts'
import type { TimeRange } from '../rules/buckets.ts'
import { DAY } from '../rules/wall-clock.ts'
import type { Session } from '../session/types.ts'
import { getTraffic } from '../wire/activity.ts'
import { createSelection, isoRange, requireRange } from './filter.ts'

export interface Status {
  range: TimeRange
  threats: number
  events: number
  latestEventAt?: number
}

export type Verdict = 'threats' | 'clear' | 'silent' | 'no-data'

const LONGEST_SILENCE = DAY

/** Finding nothing is good news only while there is something to look at. */
export function verdictOf({ range, threats, events, latestEventAt }: Status, now: number): Verdict {
  if (threats > 0) return 'threats'
  const isCurrent = range.from <= now && now < range.to
  if (isCurrent && now - (latestEventAt ?? -Infinity) > LONGEST_SILENCE) return 'silent'
  return events > 0 ? 'clear' : 'no-data'
}

export function createStatus(session: Session): Loader<Status> {
  return createLoader(session, {
    inputs: [createSelection(session)],
    topics: ['activity'],
    async load({ call }, selection) {
      const range = requireRange(selection)
      const traffic = await call(getTraffic, {
        body: { ...isoRange(range), labels: selection.labels },
      })
      return {
        range,
        threats: traffic.totals_with_sample.TotalThreats,
        events: traffic.totals_with_sample.All,
        latestEventAt: traffic.latest_event_at ? Date.parse(traffic.latest_event_at) : undefined,
      }
    },
  })
}
