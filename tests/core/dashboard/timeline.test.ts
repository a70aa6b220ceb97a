import fc from 'fast-check'
import { expect, it } from 'vitest'
import { createSelection } from '../../../src/core/dashboard/filter.ts'
import { createSession } from '../../../src/core/session/session.ts'
import { periodRange } from '../../../src/core/rules/periods.ts'
import { AXIS_STEPS, axisStep } from '../../../src/core/timeline/axis.ts'
import { bucketLabels } from '../../../src/core/timeline/labels.ts'
import { toSeries } from '../../../src/core/timeline/series.ts'

const timeZone = 'America/New_York'
const longDay = periodRange('2025-11-02/2025-11-02', timeZone, 0)

it('sums types into display groups and fills the other buckets with zero', () => {
  const distribution = {
    All: 99,
    Malware: 1,
    DGA: 2,
    C2C: 4,
    Mining: 8,
    Spam: 16,
    Anonymizer: 32,
    Phishing: 0,
    'Network Scan': 0,
  }
  const { buckets, totals } = toSeries(
    [{ datetime: '2025-11-02T06:00:00Z', distribution }],
    longDay,
    timeZone,
  )
  expect(totals).toEqual({ All: 99, Malware: 3, C2C: 4, Other: 56, Phishing: 0, 'Network Scan': 0 })
  expect(buckets.map(({ counts }) => counts.All)).toEqual(Array(25).fill(0).with(2, 99))
})

it('tells apart the two hours that share a name when the clock goes back', () => {
  const { title } = bucketLabels({ unit: 'hour', timeZone, bucketCount: 25 }, 'en')
  const { buckets } = toSeries([], longDay, timeZone)
  expect(buckets.slice(1, 4).map(({ start }) => title(start))).toEqual([
    'Nov/02/2025 01:00 GMT-4',
    'Nov/02/2025 01:00 GMT-5',
    'Nov/02/2025 02:00',
  ])
})

it('finds whole-number ticks that reach the highest value without dwarfing it', () => {
  const property = fc.property(fc.nat(), (highest) => {
    const step = axisStep(highest)
    expect(Number.isInteger(step)).toBe(true)
    expect(step * AXIS_STEPS).toBeGreaterThanOrEqual(highest)
    expect(step * AXIS_STEPS).toBeLessThanOrEqual(Math.max(AXIS_STEPS, highest * 2))
  })
  fc.assert(property, { seed: 1 })
})

it('moves a relative period on at midnight, and not before', () => {
  let time = Date.parse('2025-05-14T23:58Z')
  let tick
  const clock = { now: () => time, after: (_, task) => ((tick = task), () => {}) }
  const days = []
  createSelection(createSession({ environment: { fetch, clock } }), 'today').subscribe(
    ({ range }) => days.push(new Date(range.from).getUTCDate()),
  )
  for (let minute = 0; minute < 3; minute++) {
    time += 60_000
    tick()
  }
  expect(days).toEqual([14, 15])
})
