/** Times here are in seconds. */
export interface Rhythm {
  period: number
  /** The share of the period by which beats are early or late. */
  jitter: number
  /** The same by all but the extreme gaps. It is steadier, but strays raise it. */
  outerJitter: number
  /** Minus the logarithm of the chance that contacts at random would be this regular. */
  surprise: number
  /** When each beat began. A burst of contacts is one beat. */
  beats: number[]
  /** The shortest and the longest gap that are on time. */
  band: [number, number]
  /** How long the timer ran, without its pauses. */
  active: number
}

export const MIN_BEATS = 7
export const MIN_SURPRISE = 14
const MIN_CYCLES = 16
const MIN_ACTIVE = 240
/** Contacts closer than this are one beat. Each is tried, since the period is not known yet. */
const BURSTS = [0.05, 0.3, 1, 3, 10, 30, 100, 300]
/** The shares of the gaps that may be the ones on time. */
const SHARES = [0.6, 0.75, 0.9]
/** Over thousands of gaps, any traffic differs a little from chance. */
const MIN_EXCESS = 0.1
/** A gap of more medians than this is not a few missed beats: the machine was asleep. */
const PAUSE = 4.5
const MAX_PAUSES = 0.25
/** Schedulers keep time this well. */
export const EXACT_JITTER = 0.03

export function gapsOf(times: number[]): number[] {
  return times.slice(1).map((time, index) => time - (times[index] ?? time))
}

const quantile = (sorted: Float64Array, share: number): number =>
  sorted[Math.round((sorted.length - 1) * share)] ?? 0

const upTo = (sorted: Float64Array, most: number): Float64Array =>
  sorted.subarray(0, sorted.findLastIndex((value) => value <= most) + 1)

function beatsOf(times: number[], burst: number): number[] {
  return times.filter((time, index) => time - (times[index - 1] ?? -Infinity) > burst)
}

/** The narrowest band, by the ratio of its ends, that holds this many gaps. */
function narrowest(sorted: Float64Array, count: number): [number, number] {
  let best: [number, number] = [1, Infinity]
  for (let index = 0; index + count <= sorted.length; index += 1) {
    const low = sorted[index] ?? 0
    const high = sorted[index + count - 1] ?? 0
    if (high / low < best[1] / best[0]) best = [low, high]
  }
  return best
}

/** The Chernoff bound for `count` of `total` gaps in the band, at the rate that suits chance best. */
function surpriseOf([low, high]: [number, number], count: number, total: number): number {
  const mean = (high - low) / Math.log(high / low)
  const chance = Math.exp(-low / mean) - Math.exp(-high / mean)
  const share = count / total
  if (share < chance + MIN_EXCESS) return 0
  const missed = count < total ? (total - count) * Math.log((1 - share) / (1 - chance)) : 0
  return count * Math.log(share / chance) + missed
}

function measure(beats: number[], resolution: number, burst: number): Rhythm | undefined {
  const all = new Float64Array(gapsOf(beats)).sort()
  const longest = quantile(all, 0.5) * PAUSE
  const gaps = upTo(all, longest)
  if (gaps.length < Math.max(MIN_BEATS - 1, all.length * (1 - MAX_PAUSES))) return
  // Chance has long gaps too. Only those far too long for it are left out of the count.
  const total = upTo(all, longest * 2).length

  const fits = SHARES.map((share) => {
    const count = Math.ceil(gaps.length * share)
    const [low, high] = narrowest(gaps, count)
    const margin = Math.max(resolution / 2, low * 0.02)
    const band: [number, number] = [low - margin, high + margin]
    // No gap is shorter than a burst, even by chance.
    const beyond: [number, number] = [Math.max(band[0] - burst, 1e-6), band[1] - burst]
    return { band, surprise: surpriseOf(beyond, count, total) }
  })
  const { band, surprise } = fits.reduce((best, fit) => (fit.surprise > best.surprise ? fit : best))
  const active = gaps.reduce((sum, gap) => sum + gap, 0)
  if (surprise < MIN_SURPRISE || active < MIN_ACTIVE) return

  const [low, high] = band
  const middle = (low + high) / 2
  const near = gaps.filter(
    (gap) => gap >= Math.min(low, middle / 2) && gap <= Math.max(high, middle * 1.5),
  )
  const period = quantile(near, 0.5)
  // The two agree for even jitter. The first ignores strays, and the second is steady for few gaps.
  const inner = quantile(near, 0.75) - quantile(near, 0.25)
  const outer = (quantile(near, 0.95) - quantile(near, 0.05)) / 1.8
  const shareOf = (spread: number): number => Math.min(1, Math.max(0, spread - resolution) / period)
  const jitter = shareOf(Math.min(inner, outer))
  return { period, jitter, outerJitter: shareOf(outer), surprise, beats, band, active }
}

/** Uneven steps that repeat exactly, as retries do, are an exact timer and not jitter. */
function cycleOf(beats: number[], resolution: number, burst: number): Rhythm | undefined {
  for (const steps of [2, 3, 4]) {
    const starts = beats.filter((_, index) => index % steps === 0)
    const cycle = starts.length < MIN_CYCLES ? undefined : measure(starts, resolution, burst)
    if (cycle && cycle.jitter <= EXACT_JITTER / 5) return cycle
  }
}

/** Finds the timer behind sorted times, if there is one. */
export function rhythmOf(times: number[]): Rhythm | undefined {
  const resolution = times.every(Number.isInteger) ? 1 : 0.001
  let best: Rhythm | undefined
  let tried = Infinity
  for (const burst of BURSTS) {
    const beats = beatsOf(times, burst)
    if (beats.length < MIN_BEATS) break
    if (beats.length === tried) continue
    tried = beats.length
    const plain = measure(beats, resolution, burst)
    const isEven = plain && plain.jitter <= 2 * EXACT_JITTER
    const found = isEven ? plain : (cycleOf(beats, resolution, burst) ?? plain)
    // A beat is short beside its period.
    if (!found || found.period < burst * 4) continue
    const isLonger = !best || found.active > best.active * 1.5
    if (isLonger || found.surprise > (best?.surprise ?? 0)) best = found
  }
  return best
}

const BINS = 12

/** The gaps in equal bins from zero, with the period in the middle of one. The last has the rest. */
export function histogramOf({ beats, period }: Rhythm): { edges: number[]; counts: number[] } {
  const width = period / 4.5
  const counts = Array<number>(BINS).fill(0)
  for (const gap of gapsOf(beats)) {
    const bin = Math.min(BINS - 1, Math.floor(gap / width))
    counts[bin] = (counts[bin] ?? 0) + 1
  }
  const edges = Array.from({ length: BINS + 1 }, (_, bin) => Number((bin * width).toPrecision(3)))
  return { edges, counts }
}
