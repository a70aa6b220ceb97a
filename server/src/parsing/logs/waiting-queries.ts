import type { NetworkEvent } from '../events/event.ts'
import { DigestMap } from '../files/digest-map.ts'

const ANSWER_WINDOW = 10_000
const MAX_WAITING = 10_000

interface Query {
  key: number | undefined
  event: NetworkEvent
  isWaiting: boolean
  /** The one before it under the same key, while either may wait. */
  earlier: Query | undefined
}

/**
 * Holds queries back, in order, until the log has had time to show their answers. A key is the
 * digest of what ties an answer to its query.
 */
export class WaitingQueries {
  private queue: Query[] = []
  private head = 0
  private readonly latestByKey = new DigestMap<Query>(MAX_WAITING)
  private readonly flushed = new DigestMap<NetworkEvent[]>(MAX_WAITING)
  private readonly emit: (event: NetworkEvent) => void

  constructor(emit: (event: NetworkEvent) => void) {
    this.emit = emit
  }

  /** Without a key, the event only keeps its place in the order. */
  add(key: number | undefined, event: NetworkEvent): void {
    for (let oldest = this.queue[this.head]; oldest; oldest = this.queue[++this.head]) {
      const isFresh = Math.abs(event.time - oldest.event.time) <= ANSWER_WINDOW
      if (isFresh && this.queue.length - this.head < MAX_WAITING) break
      this.release(oldest)
    }
    if (this.head >= MAX_WAITING) {
      this.queue = this.queue.slice(this.head)
      this.head = 0
    }
    this.queue.push(
      key === undefined
        ? { key, event, isWaiting: false, earlier: undefined }
        : this.note(key, event, true),
    )
  }

  /** Lets `latest` give a query that is not held back. */
  remember(key: number, event: NetworkEvent): void {
    this.note(key, event, false)
  }

  /** The last query under the key, even if it has been answered or handed over. */
  latest(key: number): NetworkEvent | undefined {
    return this.latestByKey.get(key)?.event
  }

  /** Gives an answer to the oldest unanswered query under the key that it fits. */
  claim(key: number, fits: (event: NetworkEvent) => boolean): NetworkEvent | undefined {
    let oldest: Query | undefined
    for (let query = this.latestByKey.get(key); query; query = query.earlier) {
      if (query.isWaiting && fits(query.event)) oldest = query
      query.earlier = firstWaiting(query.earlier)
    }
    if (oldest) oldest.isWaiting = false
    return oldest?.event
  }

  /** The same among the queries that a flush has handed over unanswered. */
  claimLate(key: number, fits: (event: NetworkEvent) => boolean): NetworkEvent | undefined {
    return this.flushed.get(key)?.find((event) => !event.responseCode && fits(event))
  }

  /** For an answer that names no query: the unanswered one, if there is just one. */
  claimOnly(): NetworkEvent | undefined {
    const [only, another] = this.queue.filter(({ isWaiting }) => isWaiting)
    if (!only || another) return undefined
    only.isWaiting = false
    return only.event
  }

  flush(): void {
    const queries = this.queue.splice(0).slice(this.head)
    for (const { key, event, isWaiting } of queries) {
      if (!isWaiting || key === undefined) continue
      const isRecent = ({ time }: NetworkEvent): boolean => event.time - time <= ANSWER_WINDOW
      this.flushed.set(key, [...(this.flushed.get(key) ?? []).filter(isRecent).slice(-8), event])
    }
    for (const query of queries) this.release(query)
    this.head = 0
  }

  private note(key: number, event: NetworkEvent, isWaiting: boolean): Query {
    const query = { key, event, isWaiting, earlier: firstWaiting(this.latestByKey.get(key)) }
    this.latestByKey.set(key, query)
    return query
  }

  private release(query: Query): void {
    query.isWaiting = false
    query.earlier = undefined
    this.emit(query.event)
  }
}

function firstWaiting(query: Query | undefined): Query | undefined {
  while (query && !query.isWaiting) query = query.earlier
  return query
}
