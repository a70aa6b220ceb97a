import { atom, computed, type ReadableAtom, type WritableAtom } from 'nanostores'
import { ApiError } from '../api/error.ts'
import { msg } from '../i18n/message.ts'
import type { TimeRange } from '../rules/buckets.ts'
import { DEFAULT_PERIOD, MAX_PERIOD_DAYS, periodRange, type Period } from '../rules/periods.ts'
import type { Session } from '../session/types.ts'
import { createNow } from './now.ts'

export interface Filter {
  $period: WritableAtom<Period>
  /** The company's zone, in which every period is read. */
  $timeZone: ReadableAtom<string>
}

/** What a panel is asked to show. `range` is missing when the period cannot be read. */
export interface Selection {
  period: Period
  timeZone: string
  range?: TimeRange
}

/** What all panels of a session follow. Get it with `session.shared`. */
export function createFilter(session: Session): Filter {
  return {
    $period: atom(DEFAULT_PERIOD),
    $timeZone: computed(session.$company, (company) => company?.time_zone ?? 'UTC'),
  }
}

/** Follows the shared filter unless given a period. A relative period moves on at midnight. */
export function createSelection(session: Session, ownPeriod?: Period): ReadableAtom<Selection> {
  const { $period, $timeZone } = session.shared(createFilter)
  // Passing through text keeps the minutes that change nothing from reloading the panels.
  const $text = computed(
    [ownPeriod ? atom(ownPeriod) : $period, $timeZone, session.shared(createNow)],
    (period, timeZone, now) =>
      JSON.stringify({ period, timeZone, range: periodRange(period, timeZone, now) }),
  )
  return computed($text, (text) => JSON.parse(text) as Selection)
}

export function requireRange({ period, range }: Selection): TimeRange {
  if (range) return range
  throw new ApiError(
    'invalid_period',
    msg(
      '“{period}” is not a period. Use a name such as today or last-7-days, or up to {days} days as 2025-03-01/2025-03-09.',
      { period, days: MAX_PERIOD_DAYS },
    ),
  )
}

export function isoRange({ from, to }: TimeRange): { from: string; to: string } {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
}
