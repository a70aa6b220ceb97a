import type { Frequency, PeriodChoice, ReportPeriod } from '../../../../src/contract/api/reports.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import { DAY, wallClock } from '../../../../src/contract/rules/wall-clock.ts'
import { checkFields } from '../../platform/http/refusal.ts'

const MOST_LISTED = 13

/** A week from Monday, or a month, in a company's time zone. */
export interface Period extends TimeRange, Omit<ReportPeriod, 'finished'> {}

const dayText = (wall: number): string => new Date(wall).toISOString().slice(0, 10)

function wallBounds(frequency: Frequency, wall: number): [first: number, end: number] {
  const date = new Date(wall)
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()]
  if (frequency === 'monthly') return [Date.UTC(year, month), Date.UTC(year, month + 1)]
  const monday = Date.UTC(year, month, date.getUTCDate() - ((date.getUTCDay() + 6) % 7))
  return [monday, monday + 7 * DAY]
}

function periodOfWall(frequency: Frequency, zone: string, wall: number): Period {
  const { dayStart } = wallClock(zone)
  const [first, end] = wallBounds(frequency, wall)
  const days = { first_day: dayText(first), last_day: dayText(end - DAY) }
  return { frequency, ...days, from: dayStart(first), to: dayStart(end) }
}

function periodAt(frequency: Frequency, zone: string, instant: number): Period {
  return periodOfWall(frequency, zone, wallClock(zone).wallTime(instant))
}

export function lastFinished(frequency: Frequency, zone: string, now: number): Period {
  return periodAt(frequency, zone, periodAt(frequency, zone, now).from - 1)
}

/** From the one under way, back to the one that holds `earliest`. */
export function recentPeriods(
  frequency: Frequency,
  zone: string,
  now: number,
  earliest: number,
): Period[] {
  let period = periodAt(frequency, zone, now)
  const periods = [period]
  while (periods.length < MOST_LISTED && period.from > earliest) {
    period = periodAt(frequency, zone, period.from - 1)
    periods.push(period)
  }
  return periods
}

/** Refuses a day that does not exist, or whose period has not begun. */
export function chosenPeriod({ frequency, day }: PeriodChoice, zone: string, now: number): Period {
  if (day === undefined) return lastFinished(frequency, zone, now)
  const wall = /^2\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : NaN
  const exists = !isNaN(wall) && dayText(wall) === day
  checkFields({ day: exists ? null : msg('Give the day as YYYY-MM-DD') })
  const period = periodOfWall(frequency, zone, wall)
  checkFields({ day: period.from <= now ? null : msg('This period has not begun') })
  return period
}

/** The days of a period that have ended. */
export function endedDays(period: Period, zone: string, now: number): TimeRange[] {
  const { dayStart } = wallClock(zone)
  const days: TimeRange[] = []
  for (let wall = Date.parse(period.first_day); wall <= Date.parse(period.last_day); wall += DAY) {
    days.push({ from: dayStart(wall), to: dayStart(wall + DAY) })
  }
  return days.filter(({ to }) => to <= now)
}
