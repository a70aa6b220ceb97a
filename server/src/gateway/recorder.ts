import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { targetBytes } from '../dns/answer.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import { isUnderTestZone } from '../intel/test-names.ts'
import type { GatewayKey } from './claims.ts'

const RECORDER_LIMITS = {
  /** How long a gateway's queries gather. Most of a small batch's cost is the same at any size. */
  gatherMs: 1_000,
  /** How often the queues are looked at. */
  tickMs: 100,
  retryMs: 1_000,
  gatewaysAtOnce: 4,
  /** A batch that has failed this often is dropped, so that it cannot hold up the rest for ever. */
  attempts: 600,
  /** Answers wait while a batch is folded and matched, so it must not be huge. */
  batchEvents: 20_000,
  bytes: 64 * 1024 * 1024,
  /** Leaves room for the others when one gateway floods. */
  bytesPerGateway: 32 * 1024 * 1024,
  stopMs: 10_000,
}

/** Roughly what an event takes beside its name and answers. */
const EVENT_BYTES = 180

export interface Batch extends GatewayKey {
  batchId: string
  events: NetworkEvent[]
  rejected: number
  dropped: number
}

export interface RecordStore {
  /** Of the batches that are saved under one id, only the first may count. */
  save(batch: Batch): Promise<void>
  /** Hears of a drop at once, however long its count takes to be saved. */
  onDropped(queries: number): void
  onError(error: unknown): void
}

export interface Recorder {
  add(gateway: GatewayKey, event: NetworkEvent): void
  count(gateway: GatewayKey, counter: 'rejected' | 'dropped'): void
  /** Saves what is waiting, and resolves with the number of queries neither stored nor counted. */
  stop(): Promise<number>
}

interface Queue {
  gateway: GatewayKey
  events: NetworkEvent[]
  rejected: number
  dropped: number
  /** Of `events` and the unsaved batch. */
  bytes: number
  unsaved?: Batch
  attempts: number
  retryAt?: number
  /** When it is next saved, by `performance.now()`. */
  dueAt: number
}

function bytesOf({ destination, answers }: NetworkEvent): number {
  return EVENT_BYTES + destination.length + targetBytes(answers)
}

/** Holds events between the answer and the database, so that neither waits for the other. */
export function createRecorder(
  store: RecordStore,
  overrides: Partial<typeof RECORDER_LIMITS> = {},
): Recorder {
  const limits = { ...RECORDER_LIMITS, ...overrides }
  const queues = new Map<string, Queue>()
  let heldBytes = 0
  let running: Promise<void> | undefined
  let stopping = false
  let abandoned = false

  function queueOf(gateway: GatewayKey): Queue {
    let queue = queues.get(gateway.collectorId)
    if (!queue) {
      const dueAt = performance.now() + limits.gatherMs
      queue = { gateway, events: [], rejected: 0, dropped: 0, bytes: 0, attempts: 0, dueAt }
      queues.set(gateway.collectorId, queue)
      running ??= run()
    }
    return queue
  }

  function takeBatch(queue: Queue): Batch {
    const { gateway, rejected, dropped } = queue
    Object.assign(queue, { rejected: 0, dropped: 0, attempts: 0 })
    const events = queue.events.splice(0, limits.batchEvents)
    queue.dueAt = queue.events.length > 0 ? 0 : performance.now() + limits.gatherMs
    return { ...gateway, batchId: randomUUID(), events, rejected, dropped }
  }

  function release(queue: Queue, { events }: Batch): void {
    const bytes = events.reduce((sum, event) => sum + bytesOf(event), 0)
    queue.bytes -= bytes
    heldBytes -= bytes
  }

  async function flush(queue: Queue): Promise<void> {
    const batch = (queue.unsaved ??= takeBatch(queue))
    try {
      await store.save(batch)
    } catch (error) {
      if (++queue.attempts === limits.attempts) {
        // The id stays: if an attempt was committed unheard, its events are not also dropped.
        queue.unsaved = { ...batch, events: [], dropped: batch.dropped + batch.events.length }
        store.onDropped(batch.events.length)
        release(queue, batch)
      }
      queue.retryAt = performance.now() + limits.retryMs
      return store.onError(error)
    }
    release(queue, batch)
    queue.unsaved = queue.retryAt = undefined
    const isEmpty = queue.events.length + queue.rejected + queue.dropped === 0
    if (isEmpty) queues.delete(queue.gateway.collectorId)
  }

  function dueQueues(): Queue[] {
    const now = performance.now()
    return [...queues.values()].filter(
      ({ retryAt, dueAt }) => (retryAt ?? (stopping ? 0 : dueAt)) <= now,
    )
  }

  async function flushEach(due: Iterable<Queue>): Promise<void> {
    for (const queue of due) if (!abandoned) await flush(queue)
  }

  async function run(): Promise<void> {
    do {
      await sleep(dueQueues().length > 0 ? 0 : limits.tickMs)
      // One iterator, shared, so that each queue is taken once.
      const due = dueQueues().values()
      await Promise.all(Array.from({ length: limits.gatewaysAtOnce }, () => flushEach(due)))
    } while (queues.size > 0 && !abandoned)
    running = undefined
  }

  function count(gateway: GatewayKey, counter: 'rejected' | 'dropped'): void {
    queueOf(gateway)[counter]++
    if (counter === 'dropped') store.onDropped(1)
  }

  return {
    add(gateway, event) {
      const queue = queueOf(gateway)
      const bytes = bytesOf(event)
      if (heldBytes + bytes > limits.bytes || queue.bytes + bytes > limits.bytesPerGateway) {
        return count(gateway, 'dropped')
      }
      queue.events.push(event)
      // Somebody is watching for a test contact to show.
      if (queue.events.length >= limits.batchEvents || isUnderTestZone(event.destination)) {
        queue.dueAt = 0
      }
      queue.bytes += bytes
      heldBytes += bytes
    },
    count,
    async stop() {
      stopping = true
      await Promise.race([running, sleep(limits.stopMs, undefined, { ref: false })])
      abandoned = true
      return [...queues.values()]
        .flatMap((queue) => [queue, queue.unsaved ?? { events: [], dropped: 0 }])
        .reduce((lost, { events, dropped }) => lost + events.length + dropped, 0)
    },
  }
}
