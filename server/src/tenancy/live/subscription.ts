import { sql } from 'kysely'
import type { Topic } from '../../../../src/contract/api/live.ts'
import type { Caller } from '../sessions/caller.ts'
import { ACCESS_ENDED_CHANNEL, accessKeys } from '../sessions/end-sessions.ts'
import { reachedSupervisions } from '../sessions/reach.ts'
import type { Services } from '../../platform/services/services.ts'
import { CHANGES_CHANNEL, type Change } from '../../platform/services/live.ts'

const COALESCE_MS = 250
/** Longer, since some customer of a large provider is always changing. */
const COALESCE_QUEUE_MS = 2000

interface Watcher {
  changed(topics: readonly Topic[]): void
}

/** A service that passes each change on to the subscriptions of its company alone. */
function watchers({ bus }: Services): Map<number, Set<Watcher>> {
  const byCompany = new Map<number, Set<Watcher>>()
  bus.subscribe(CHANGES_CHANNEL, (message) => {
    const { companyId, topics } = JSON.parse(message) as Change
    for (const watcher of byCompany.get(companyId) ?? []) watcher.changed(topics)
  })
  return byCompany
}

/** Sends the first change at once, and those that follow it closely as one. */
function coalesce(send: (topics: Topic[]) => void, pauseMs: number): Watcher & { cancel(): void } {
  const waiting = new Set<Topic>()
  let pause: NodeJS.Timeout | undefined
  function flush(): void {
    pause = undefined
    if (waiting.size === 0) return
    send([...waiting])
    waiting.clear()
    pause = setTimeout(flush, pauseMs)
  }
  return {
    changed(topics) {
      for (const topic of topics) waiting.add(topic)
      if (!pause) flush()
    },
    cancel: () => clearTimeout(pause),
  }
}

export interface Subscriber extends Watcher {
  changed(topics: Topic[]): void
  ended(): void
}

export async function customerIds({ db }: Services, caller: Caller): Promise<number[]> {
  if (caller.grants.length === 0) return []
  const { rows } = await sql<{ company_id: number }>`
    select company_id from ${reachedSupervisions(caller)} as reached
  `.execute(db)
  return rows.map((row) => row.company_id)
}

/** Returns what stops it. */
function watch(services: Services, companyIds: number[], watcher: Watcher): () => void {
  const byCompany = services.use(watchers)
  for (const id of companyIds) byCompany.set(id, (byCompany.get(id) ?? new Set()).add(watcher))
  return () => {
    for (const id of companyIds) {
      const peers = byCompany.get(id)
      if (peers?.delete(watcher) && peers.size === 0) byCompany.delete(id)
    }
  }
}

/** Tells of changes to the incidents of the caller's own company and of their customers. */
function watchCustomers(
  services: Services,
  caller: Caller,
  customers: number[],
  subscriber: Subscriber,
): () => void {
  const queue = coalesce(subscriber.changed, COALESCE_QUEUE_MS)
  const across: Watcher = {
    changed: (topics) => topics.includes('incidents') && queue.changed(['queue']),
  }
  let stop: (() => void) | undefined = watch(services, customers, across)

  async function follow(): Promise<void> {
    const current = await customerIds(services, caller)
    if (!stop) return
    stop()
    stop = watch(services, current, across)
  }

  const stopAtHome = watch(services, [caller.home.id], {
    changed(topics) {
      if (!topics.includes('company')) return across.changed(topics)
      // A customer may have come or gone.
      follow()
        .catch((error: unknown) => services.log.error('A live subscription failed', error))
        .finally(() => stop && queue.changed(['queue']))
    },
  })
  return () => {
    stopAtHome()
    queue.cancel()
    stop?.()
    stop = undefined
  }
}

/** Lasts until the token lapses or its session or supervision ends. Returns what cancels it sooner. */
export function subscribe(
  services: Services,
  caller: Caller,
  { companyId, customers }: { companyId: number; customers: number[] },
  subscriber: Subscriber,
): () => void {
  const watcher = coalesce(subscriber.changed, COALESCE_MS)
  const stops = [watch(services, [companyId], watcher)]
  if (caller.grants.length > 0) stops.push(watchCustomers(services, caller, customers, subscriber))

  const lapse = setTimeout(end, caller.tokenExpiresAt.getTime() - services.clock.now().getTime())
  const stopListening = services.bus.subscribe(ACCESS_ENDED_CHANNEL, (key) => {
    if (accessKeys(caller, companyId).includes(key)) end()
  })

  function cancel(): void {
    clearTimeout(lapse)
    stopListening()
    watcher.cancel()
    for (const stop of stops) stop()
  }
  function end(): void {
    cancel()
    subscriber.ended()
  }
  return cancel
}
