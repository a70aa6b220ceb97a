import { atom, computed, type ReadableAtom, type WritableAtom } from 'nanostores'
import { ApiError } from '../../runtime/client/error.ts'
import { msg } from '../../../contract/i18n/message.ts'
import type { TimeRange } from '../../../contract/rules/buckets.ts'
import { DEFAULT_PERIOD, MAX_PERIOD_DAYS, periodRange, type Period } from '../../format/periods.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createNow } from '../../runtime/loader/now.ts'

export interface Filter {
  $period: WritableAtom<Period>
  /** Label ids. With any, only endpoints that have one count. Emptied when the company changes. */
  $labels: WritableAtom<string[]>
  /** The company's zone, in which every period is read. */
  $timeZone: ReadableAtom<string>
}

/** What a panel is asked to show. `range` is missing when the period cannot be read. */
export interface Selection {
  period: Period
  labels: string[]
  timeZone: string
  range?: TimeRange
}

/** What all panels of a session follow. Get it with `session.shared`. */
export function createFilter(session: Session): Filter {
  const $labels = atom<string[]>([])
  session.$company.listen((company, before) => {
    // Labels that a host gave before the sign-in are meant for the company that follows.
    if (before && company?.uuid !== before.uuid) $labels.set([])
  })
  return {
    $period: atom(DEFAULT_PERIOD),
    $labels,
    $timeZone: computed(session.$company, (company) => company?.time_zone ?? 'UTC'),
  }
}

/** Follows the shared filter, or a period alone if given one. Relative ones move on at midnight. */
export function createSelection(session: Session, ownPeriod?: Period): ReadableAtom<Selection> {
  const shared = session.shared(createFilter)
  const { $period, $labels } = ownPeriod
    ? { $period: atom(ownPeriod), $labels: atom<string[]>([]) }
    : shared
  // Passing through text keeps the minutes that change nothing from reloading the panels.
  const $text = computed(
    [$period, $labels, shared.$timeZone, session.shared(createNow)],
    (period, labels, timeZone, now) =>
      JSON.stringify({ period, labels, timeZone, range: periodRange(period, timeZone, now) }),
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
