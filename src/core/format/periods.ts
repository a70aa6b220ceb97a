import dayjs, { type Dayjs } from 'dayjs'
import utc from 'dayjs/plugin/utc.js'
import type { TimeRange } from '../../contract/rules/buckets.ts'
import { wallClock } from '../../contract/rules/wall-clock.ts'

dayjs.extend(utc)

/** A name such as `today` or `last-7-days`, a year, or two dates as `2025-03-01/2025-03-09`. */
export type Period = string

export const DEFAULT_PERIOD: Period = 'last-7-days'
/** Three years, which is within the API's limit on a range whatever the clocks did. */
export const MAX_PERIOD_DAYS = 1096

const DATE = 'YYYY-MM-DD'

// Dates are counted in UTC, which has no clock changes, and only then placed in the zone.
type Days = [first: Dayjs, afterLast: Dayjs]

const weekOf = (day: Dayjs): Dayjs => day.subtract((day.day() + 6) % 7, 'day')
const quarterOf = (day: Dayjs): Dayjs => day.startOf('month').subtract(day.month() % 3, 'month')
const upTo = (today: Dayjs, first: Dayjs): Days => [first, today.add(1, 'day')]
const before = (end: Dayjs, length: number, unit: 'day' | 'month' | 'year'): Days => [
  end.subtract(length, unit),
  end,
]

const NAMED = new Map<Period, (today: Dayjs) => Days>([
  ['today', (today) => upTo(today, today)],
  ['yesterday', (today) => before(today, 1, 'day')],
  ['week-to-date', (today) => upTo(today, weekOf(today))],
  ['last-week', (today) => before(weekOf(today), 7, 'day')],
  ['month-to-date', (today) => upTo(today, today.startOf('month'))],
  ['last-month', (today) => before(today.startOf('month'), 1, 'month')],
  ['quarter', (today) => upTo(today, quarterOf(today))],
  ['last-quarter', (today) => before(quarterOf(today), 3, 'month')],
  ['year', (today) => upTo(today, today.startOf('year'))],
  ['last-year', (today) => before(today.startOf('year'), 1, 'year')],
])

function parseDate(text: string): Dayjs | undefined {
  const date = dayjs.utc(text)
  return date.year() >= 1970 && date.format(DATE) === text ? date : undefined
}

function daysOf(period: Period, today: Dayjs): Days | undefined {
  const named = NAMED.get(period)
  if (named) return named(today)
  const count = /^last-(\d{1,4})-days$/.exec(period)?.[1]
  if (count) return before(today.add(1, 'day'), Number(count), 'day')
  const dates = /^\d{4}$/.test(period) ? [`${period}-01-01`, `${period}-12-31`] : period.split('/')
  const [first, last] = dates.map(parseDate)
  return first && last && dates.length === 2 ? [first, last.add(1, 'day')] : undefined
}

/** Whole local days, today's remaining hours included. Undefined for what is not a period. */
export function periodRange(period: Period, timeZone: string, now: number): TimeRange | undefined {
  const { wallTime, dayStart } = wallClock(timeZone)
  const days = daysOf(period, dayjs.utc(wallTime(now)).startOf('day'))
  if (!days) return undefined
  const [first, afterLast] = days
  const length = afterLast.diff(first, 'day')
  if (length < 1 || length > MAX_PERIOD_DAYS) return undefined
  return { from: dayStart(first.valueOf()), to: dayStart(afterLast.valueOf()) }
}

export function customPeriod(firstDate: string, lastDate: string): Period {
  return `${firstDate}/${lastDate}`
}

/** The first and last local date of a range, as YYYY-MM-DD. */
export function datesOf({ from, to }: TimeRange, timeZone: string): [string, string] {
  const { wallTime } = wallClock(timeZone)
  return [dayjs.utc(wallTime(from)).format(DATE), dayjs.utc(wallTime(to - 1)).format(DATE)]
}

/** The period that holds both instants, or its last days when that would be too long. */
export function periodCovering(first: number, last: number, timeZone: string): Period {
  const [firstDate, lastDate] = datesOf({ from: first, to: last + 1 }, timeZone)
  const earliest = dayjs
    .utc(lastDate)
    .subtract(MAX_PERIOD_DAYS - 1, 'day')
    .format(DATE)
  return customPeriod(firstDate < earliest ? earliest : firstDate, lastDate)
}

/** The current year and the two before it. */
export function selectableYears(timeZone: string, now: number): Period[] {
  const year = dayjs.utc(wallClock(timeZone).wallTime(now)).year()
  return [year, year - 1, year - 2].map(String)
}
