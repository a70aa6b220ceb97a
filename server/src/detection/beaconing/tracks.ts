import { rhythmOf } from './rhythm.ts'

/** One machine's contacts with one destination. Times are in seconds. */
export interface Track {
  first: number
  last: number
  gaps: number[]
  /** What the name resolved to, so that flows to it are not judged a second time. */
  addresses?: string[]
  reported?: number
  /** Beats since then. */
  unreported?: number
}

/** Kept by machine, because only its other destinations show that it is a monitoring server. */
export interface Tracks {
  byDestination: Record<string, Track>
  count: number
  swept: number
  firstSeen?: number
}

export const MAX_GAPS = 60
const MAX_TRACKS = 600
const SAME_BEAT = 10
const SWEEP_EVERY = 600
const IDLE = 3 * 3600
/** A rhythm outlasts a long weekend. */
const IDLE_WITH_RHYTHM = 4 * 86_400

function keepOnly(tracks: Tracks, entries: [string, Track][]): void {
  tracks.byDestination = Object.fromEntries(entries)
  tracks.count = entries.length
}

function isPromising({ gaps, reported }: Track): boolean {
  return reported !== undefined || (gaps.length >= 4 && rhythmOf(gaps.slice(-12)) !== undefined)
}

function sweep(tracks: Tracks, now: number): void {
  const live = Object.entries(tracks.byDestination).filter(([, track]) => {
    const idle = Math.abs(now - track.last)
    return idle <= IDLE || (idle <= IDLE_WITH_RHYTHM && isPromising(track))
  })
  keepOnly(tracks, live)
  tracks.swept = now
}

function makeRoom(tracks: Tracks): void {
  const ranked = Object.entries(tracks.byDestination).sort(
    ([, a], [, b]) => b.gaps.length - a.gaps.length || b.last - a.last,
  )
  keepOnly(tracks, ranked.slice(0, MAX_TRACKS * 0.75))
}

/** Gives the track if this is a new beat: not an AAAA after an A, a retry or a late arrival. */
export function addBeat(tracks: Tracks, destination: string, now: number): Track | undefined {
  tracks.firstSeen ??= now
  if (Math.abs(now - tracks.swept) >= SWEEP_EVERY) sweep(tracks, now)
  const track = tracks.byDestination[destination]
  // A contact from far earlier is the start of an older log.
  if (!track || now < track.last - IDLE) {
    if (tracks.count >= MAX_TRACKS) makeRoom(tracks)
    if (!tracks.byDestination[destination]) tracks.count += 1
    return (tracks.byDestination[destination] = { first: now, last: now, gaps: [] })
  }
  if (now - track.last <= SAME_BEAT) return undefined
  if (track.gaps.push(now - track.last) > MAX_GAPS) track.gaps.shift()
  track.last = now
  return track
}
