import { setTimeout as sleep } from 'node:timers/promises'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import type { GatewayKey } from '../../traffic/gateways/claims.ts'
import { queueToShed } from './fair-share.ts'
import { bytesOf, GatewayQueue, QUEUE_LIMITS, type Batch } from './gateway-queue.ts'

const RECORDER_LIMITS = {
  ...QUEUE_LIMITS,
  /** How often the queues are looked at. */
  tickMs: 100,
  /** Leaves the database to uploads and calls too, however many companies have queries. */
  savesAtOnce: 4,
  /** A save that takes longer no longer counts among those, so nobody waits for its end. */
  slowMs: 250,
  bytes: 64 * 1024 * 1024,
  stopMs: 10_000,
}

export interface RecordStore {
  /** Of the batches that are saved under one id, only the first may count. */
  save(batch: Batch): Promise<void>
  /** Called at once for a drop, however long its count takes to be saved. */
  onDropped(queries: number): void
  onError(error: unknown): void
}

export interface Recorder {
  add(gateway: GatewayKey, event: NetworkEvent): void
  count(gateway: GatewayKey, counter: 'rejected' | 'dropped'): void
  /** Saves what is waiting, and resolves with the number of queries neither stored nor counted. */
  stop(): Promise<number>
}

/** Holds events between the answer and the database, so that neither waits for the other. */
export function createRecorder(
  store: RecordStore,
  overrides: Partial<typeof RECORDER_LIMITS> = {},
): Recorder {
  const limits = { ...RECORDER_LIMITS, ...overrides }
  const queues = new Map<string, GatewayQueue>()
  /** When each company's save began. It has one at a time, since more would wait for its lock. */
  const saving = new Map<number, number>()
  /** The queues that nobody gives room to, until the next look at the queues. */
  const overShare = new Set<GatewayQueue>()
  let bufferedBytes = 0
  let running: Promise<void> | undefined
  let stopping = false
  let abandoned = false

  function queueOf({ companyId, collectorId }: GatewayKey): GatewayQueue {
    let queue = queues.get(collectorId)
    if (!queue) {
      queue = new GatewayQueue({ companyId, collectorId }, limits)
      queues.set(collectorId, queue)
      running ??= run()
    }
    return queue
  }

  /** Gives the queues that are due, those that have waited longest first. */
  function dueQueues(): GatewayQueue[] {
    if (stopping) for (const queue of queues.values()) queue.hurry()
    const now = performance.now()
    return [...queues.values()]
      .filter(({ dueAt }) => dueAt <= now)
      .sort((a, b) => a.dueAt - b.dueAt)
  }

  async function save(queue: GatewayQueue): Promise<void> {
    const { companyId, collectorId } = queue.gateway
    saving.set(companyId, performance.now())
    try {
      await store.save(queue.next())
      bufferedBytes -= queue.saved()
      if (queue.isEmpty) queues.delete(collectorId)
    } catch (error) {
      queue.failed(error)
      store.onError(error)
    }
    saving.delete(companyId)
    setImmediate(startSaves)
  }

  function startSaves(): void {
    if (abandoned) return
    overShare.clear()
    const slowSince = performance.now() - limits.slowMs
    let open = [...saving.values()].filter((since) => since > slowSince).length
    for (const queue of dueQueues()) {
      if (open >= limits.savesAtOnce) return
      if (saving.has(queue.gateway.companyId)) continue
      open++
      void save(queue)
    }
  }

  async function run(): Promise<void> {
    do {
      await sleep(limits.tickMs)
      startSaves()
    } while (queues.size > 0 && !abandoned)
    running = undefined
  }

  /** Anyone may use room that is free, and whoever holds the most gives it back first. */
  function makeRoom(queue: GatewayQueue, bytes: number): boolean {
    while (bufferedBytes + bytes > limits.bytes) {
      if (overShare.has(queue)) return false
      const largest = queueToShed([...queues.values()], queue, bytes)
      if (largest) {
        const before = largest.bytes
        store.onDropped(largest.shed())
        bufferedBytes -= before - largest.bytes
      } else overShare.add(queue)
    }
    return true
  }

  function count(gateway: GatewayKey, counter: 'rejected' | 'dropped'): void {
    queueOf(gateway).count(counter)
    if (counter === 'dropped') store.onDropped(1)
  }

  return {
    add(gateway, event) {
      const queue = queueOf(gateway)
      const bytes = bytesOf(event)
      if (!makeRoom(queue, bytes)) return count(gateway, 'dropped')
      queue.add(event, bytes)
      bufferedBytes += bytes
    },
    count,
    async stop() {
      stopping = true
      for (const queue of queues.values()) queue.retryNow()
      startSaves()
      await Promise.race([running, sleep(limits.stopMs, undefined, { ref: false })])
      abandoned = true
      return [...queues.values()].reduce((lost, queue) => lost + queue.unrecorded, 0)
    },
  }
}
