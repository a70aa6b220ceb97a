import type { NetworkEvent } from '../events/event.ts'

/** Longer than a resolver waits for its upstream. */
const WAIT_MS = 30_000

/** The queries that a live stream handed over unanswered, which a parser may still complete. */
export class LateAnswers {
  private rounds: { at: number; queries: NetworkEvent[] }[] = []

  watch(events: readonly NetworkEvent[], now: number): void {
    const queries = events.filter((event) => event.source === 'dns-queries' && !event.responseCode)
    if (queries.length > 0) this.rounds.push({ at: now, queries })
  }

  /** Those that have been answered since the last call. */
  take(now: number): NetworkEvent[] {
    const answered: NetworkEvent[] = []
    for (const round of this.rounds) {
      if (!round.queries.some((query) => query.responseCode)) continue
      for (const query of round.queries) if (query.responseCode) answered.push(query)
      round.queries = round.queries.filter((query) => !query.responseCode)
    }
    this.rounds = this.rounds.filter(({ at }) => now - at < WAIT_MS)
    return answered
  }
}
