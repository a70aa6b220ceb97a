import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { NetworkEvent } from '../ingest/event.ts'
import type { GatewayKey } from './claims.ts'

const RECORDER_LIMITS = {
  flushMs: 200,
  retryMs: 1_000,
  /** A batch that has failed this often is dropped, so that it cannot hold up the rest for ever. */
  attempts: 600,
  batchEvents: 20_000,
  events: 200_000,
  /** Leaves room for the others when one gateway floods. */
  eventsPerGateway: 100_000,
  stopMs: 10_000,
}

export interface Batch extends GatewayKey {
  batchId: string
  events: NetworkEvent[]
  rejected: number
}

export interface RecordStore {
  /** A batch that fails is sent again, unchanged. */
  save(batch: Batch): Promise<void>
  countDropped(gateway: GatewayKey, dropped: number): Promise<void>
  onError(error: unknown): void
}

export interface Recorder {
  add(gateway: GatewayKey, event: NetworkEvent): void
  count(gateway: GatewayKey, counter: 'rejected' | 'dropped'): void
  /** Saves what is waiting, and resolves with the number of events that could not be saved. */
  stop(): Promise<number>
}

interface Queue {
  gateway: GatewayKey
  events: NetworkEvent[]
  rejected: number
  dropped: number
  unsaved?: { batch: Batch; attempts: number }
}

/** Holds events between the answer and the database, so that neither waits for the other. */
export function createRecorder(
  store: RecordStore,
  overrides: Partial<typeof RECORDER_LIMITS> = {},
): Recorder {
  const limits = { ...RECORDER_LIMITS, ...overrides }
  const queues = new Map<string, Queue>()
  let held = 0
  let running: Promise<void> | undefined
  let abandoned = false

  function queueOf(gateway: GatewayKey): Queue {
    let queue = queues.get(gateway.collectorId)
    if (!queue) {
      queue = { gateway, events: [], rejected: 0, dropped: 0 }
      queues.set(gateway.collectorId, queue)
      running ??= run()
    }
    return queue
  }

  async function saveBatch(queue: Queue): Promise<void> {
    if (!queue.unsaved) {
      const events = queue.events.splice(0, limits.batchEvents)
      const batch = { ...queue.gateway, batchId: randomUUID(), events, rejected: queue.rejected }
      queue.rejected = 0
      queue.unsaved = { batch, attempts: 0 }
    }
    const { unsaved } = queue
    try {
      await store.save(unsaved.batch)
    } catch (error) {
      if (++unsaved.attempts < limits.attempts) throw error
      queue.dropped += unsaved.batch.events.length
    }
    held -= unsaved.batch.events.length
    queue.unsaved = undefined
  }

  function hasBatch(queue: Queue): boolean {
    return queue.unsaved !== undefined || queue.events.length > 0 || queue.rejected > 0
  }

  async function flush(queue: Queue): Promise<void> {
    if (hasBatch(queue)) await saveBatch(queue)
    const { dropped } = queue
    if (dropped > 0) await store.countDropped(queue.gateway, dropped)
    queue.dropped -= dropped
    if (!hasBatch(queue) && queue.dropped === 0) queues.delete(queue.gateway.collectorId)
  }

  async function run(): Promise<void> {
    let pause = limits.flushMs
    do {
      await sleep(pause)
      let failed = false
      for (const queue of [...queues.values()]) {
        if (abandoned) break
        await flush(queue).catch((error: unknown) => {
          failed = true
          store.onError(error)
        })
      }
      const backlog = held >= limits.batchEvents
      pause = failed ? limits.retryMs : backlog ? 0 : limits.flushMs
    } while (queues.size > 0 && !abandoned)
    running = undefined
  }

  return {
    add(gateway, event) {
      const queue = queueOf(gateway)
      if (held >= limits.events || queue.events.length >= limits.eventsPerGateway) {
        queue.dropped++
      } else {
        queue.events.push(event)
        held++
      }
    },
    count(gateway, counter) {
      queueOf(gateway)[counter]++
    },
    async stop() {
      await Promise.race([running, sleep(limits.stopMs, undefined, { ref: false })])
      abandoned = true
      return held
    },
  }
}
