import type { TimeReader } from './time.ts'

const EPOCH = /^(\d{10})\.?(\d{0,3})\d*$/
const WEB_SERVER_TIME = /\b\d\d\/[a-z]{3}\/\d{4}:\d\d:\d\d:\d\d [+-]\d{4}/i

/** Reads a field that is a date, or an epoch in any unit from seconds to nanoseconds. */
export function fieldTime(text: string | undefined, readTime: TimeReader): number | undefined {
  if (!text) return undefined
  const [, seconds, fraction = ''] = EPOCH.exec(text) ?? []
  return seconds ? Number(seconds + fraction.padEnd(3, '0')) : readTime(text, 0)?.time
}

/** Finds a time written as 20/Jun/2022:13:09:14 +0200. */
export function webServerTime(text: string, readTime: TimeReader): number | undefined {
  const [stamp] = WEB_SERVER_TIME.exec(text) ?? []
  return stamp ? (readTime(stamp, 0)?.time ?? NaN) : undefined
}
