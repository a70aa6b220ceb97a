import { setImmediate } from 'node:timers/promises'
import { sql } from 'kysely'
import { contextOf } from '../../signals/context/context.ts'
import { siteOf, survey, type Survey } from '../../signals/context/survey.ts'
import type { Detector } from '../../signals/detector.ts'
import type { Signal } from '../../signals/signal.ts'
import { hasHeavyJitter, reasonsOf, roundedPeriod } from './reasons.ts'
import { histogramOf, MIN_BEATS } from './rhythm.ts'
import { seriesByMachine } from './series.ts'
import { timersOf, type Timer } from './timers.ts'

/** Periods this close are one program's, measured on different machines. */
const SAME_PERIOD = 1.3

const stepOf = (period: number): number => Math.round(Math.log(period) / Math.log(SAME_PERIOD))

/** Counts the machines that keep a timer of about the same period to the same destination. */
function counterOf(timers: Timer[]): (timer: Timer) => number {
  const counts = new Map<string, number>()
  for (const { targets, rhythm } of timers) {
    for (const target of targets) {
      const key = `${target} ${stepOf(rhythm.period)}`
      counts.set(key, (counts.get(key) ?? 0) + 1)
    }
  }
  return ({ series, rhythm }) =>
    [-1, 0, 1].reduce(
      (sum, step) => sum + (counts.get(`${series.target} ${stepOf(rhythm.period) + step}`) ?? 0),
      0,
    )
}

function signalOf(
  timer: Timer,
  machinesAlike: number,
  machinesJittered: number,
  surveyed: Survey,
): Signal {
  const { series, targets, rhythm, first, last } = timer
  const site = siteOf(surveyed.window, series.target)
  const names = targets.filter((target) => siteOf(surveyed.window, target) === site).length
  const { edges, counts } = histogramOf(rhythm)
  return {
    detector: 'beaconing',
    threat: 'C2C',
    machineId: series.machineId,
    adversary: series.target,
    client: series.client,
    first,
    last,
    selection: { isDns: series.isDns, targets },
    reasons: [
      ...reasonsOf({ ...timer, machinesAlike, machinesJittered }, surveyed),
      ...contextOf(surveyed, { ...series, last, machinesAlike, names }),
    ],
    facts: {
      beats: rhythm.beats.length,
      period_seconds: roundedPeriod(rhythm.period),
      jitter_percent: Math.round(rhythm.jitter * 100),
      gap_edges_seconds: edges,
      gap_counts: counts,
      port: series.port ?? undefined,
      destinations: targets.length > 1 ? targets : undefined,
    },
  }
}

/** A machine that contacts a destination outside, or several in turn, on a timer. */
export const beaconing: Detector = {
  name: 'beaconing',
  needs: sql`count(*) >= ${MIN_BEATS}`,

  async detect(window) {
    const timers: Timer[] = []
    for await (const series of seriesByMachine(window)) {
      timers.push(...timersOf(window, series))
      await setImmediate()
    }
    if (timers.length === 0) return []

    const machinesAlike = counterOf(timers)
    const machinesJittered = counterOf(timers.filter(hasHeavyJitter))
    const surveyed = await survey(
      window,
      timers.map(({ series }) => series.target),
    )
    return timers.map((timer) =>
      signalOf(timer, machinesAlike(timer), machinesJittered(timer), surveyed),
    )
  },
}
