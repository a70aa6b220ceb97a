import type { BucketUnit } from '../../../contract/rules/buckets.ts'
import { dateFormat } from '../../format/date-format.ts'
import { HOUR, wallClock } from '../../../contract/rules/wall-clock.ts'

export interface BucketLabels {
  /** For the tooltip: `Mar/09/2025`, with ` 14:00` for an hour. */
  title(start: number): string
  /** The same, with the date as the language writes it. */
  text(start: number): string
  /** The short form, for the axis. */
  tick(start: number): string
  /** Where there is no room for every tick, those of higher rank stay. */
  rank(start: number, index: number): number
}

interface Axis {
  unit: BucketUnit
  timeZone: string
  bucketCount: number
}

const MOST_DAYS_LABELLED_EVENLY = 100
const MOST_HOURS_IN_A_DAY = 25

function divisorsOf(value: number, divisors: number[]): number {
  return divisors.filter((divisor) => value % divisor === 0).length
}

export function bucketLabels(
  { unit, timeZone, bucketCount }: Axis,
  language: string,
): BucketLabels {
  const { wallTime } = wallClock(timeZone)
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    dateFormat(language, { timeZone, ...options })
  const month = format({ month: 'short' })
  const monthAndDay = format({ month: 'short', day: 'numeric' })
  const wholeDate = format({ dateStyle: 'medium' })
  const offset = format({ timeZoneName: 'shortOffset' })
  const wallDate = (start: number): Date => new Date(wallTime(start))
  const clockTime = (start: number): string => wallDate(start).toISOString().slice(11, 16)

  /** Tells apart the two hours that share a name when the clock goes back. */
  function offsetIfRepeated(start: number): string {
    if (![start - HOUR, start + HOUR].map(wallTime).includes(wallTime(start))) return ''
    return ` ${offset.formatToParts(start).find(({ type }) => type === 'timeZoneName')?.value}`
  }

  const withHour = (date: string, start: number): string =>
    unit === 'day' ? date : `${date} ${clockTime(start)}${offsetIfRepeated(start)}`

  return {
    text: (start) => withHour(wholeDate.format(start), start),
    title(start) {
      const [year, , day] = wallDate(start).toISOString().split(/[-T]/)
      return withHour(`${month.format(start)}/${day}/${year}`, start)
    },
    tick(start) {
      const opensDay = bucketCount > MOST_HOURS_IN_A_DAY && clockTime(start) === '00:00'
      return unit === 'day' || opensDay ? monthAndDay.format(start) : clockTime(start)
    },
    rank(start, index) {
      const date = wallDate(start)
      if (unit === 'hour') return divisorsOf(date.getUTCHours(), [3, 6, 12, 24])
      if (bucketCount <= MOST_DAYS_LABELLED_EVENLY) return divisorsOf(index, [2, 4, 8, 16, 32, 64])
      return date.getUTCDate() === 1 ? 1 + divisorsOf(date.getUTCMonth(), [3, 6, 12]) : 0
    },
  }
}
