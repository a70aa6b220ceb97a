export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** Reads a zone's clock. A wall time is what that clock shows, counted as if it were UTC. */
export interface WallClock {
  wallTime(instant: number): number
  /** The first instant of the local day that holds this wall time, even if midnight is skipped. */
  dayStart(wallTime: number): number
}

/** Throws a RangeError for a name that is not an IANA zone. */
export function wallClock(timeZone: string): WallClock {
  const offsets = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })

  function offsetAt(instant: number): number {
    const match = /GMT([+-])(\d\d):(\d\d)(?::(\d\d))?/.exec(offsets.format(instant))
    if (!match) return 0
    const [, sign, hours, minutes, seconds = 0] = match
    const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000
    return sign === '-' ? -size : size
  }

  function wallTime(instant: number): number {
    return instant + offsetAt(instant)
  }

  function dayStart(wall: number): number {
    const midnight = Math.floor(wall / DAY) * DAY
    const byOldOffset = midnight - offsetAt(midnight - DAY)
    const byNewOffset = midnight - offsetAt(midnight + DAY)
    const earlier = Math.min(byOldOffset, byNewOffset)
    return wallTime(earlier) >= midnight ? earlier : Math.max(byOldOffset, byNewOffset)
  }

  return { wallTime, dayStart }
}
