import type { Answer } from './answer.ts'
import { createAnswerCache } from './cache.ts'
import type { Limits } from './limits.ts'
import { cacheKey, type Query } from './query.ts'
import type { SocketAddress } from './socket-address.ts'
import { createUpstream } from './upstream.ts'

/** Another upstream may do better than one that answers with these. */
const FAILURES = new Set(['SERVFAIL', 'REFUSED', 'NOTIMP', 'FORMERR'])

/** After falling back, the first upstream gets another chance this much later. */
const FALLBACK_MS = 30_000

type Done = (answer?: Answer) => void

export interface Forwarder {
  /** Calls `done` once: at once on a cache hit, and with nothing if no upstream answered. */
  resolve(query: Query, done: Done): void
  stop(): void
}

export function createForwarder(addresses: SocketAddress[], limits: Limits): Forwarder {
  const upstreams = addresses.map((address) => createUpstream(address, limits))
  const cache = createAnswerCache(limits.cacheBytes)
  const lookups = new Map<string, { waiters: Done[]; finish: Done }>()
  let waiting = 0
  let fallback = { index: 0, until: 0 }

  function lookUp(key: string, query: Query, waiters: Done[]): void {
    const first = performance.now() < fallback.until ? fallback.index : 0
    const cancels: (() => void)[] = []
    const failed = new Set<number>()
    let turn = 0
    let waited = 0
    let refusal: Answer | undefined

    // Earlier attempts stay open, so a slow upstream can still win.
    const timer = setInterval(() => {
      waited += limits.upstreamPatienceMs
      if (waited >= limits.upstreamTimeoutMs) finish(refusal)
      else askNext()
    }, limits.upstreamPatienceMs)

    function askNext(): void {
      const index = (first + turn++) % upstreams.length
      const upstream = upstreams[index]
      if (!upstream || failed.size === upstreams.length) return finish(refusal)
      if (failed.has(index)) return askNext()
      cancels.push(upstream.ask(query, (answer) => settle(index, answer)))
    }

    function settle(index: number, answer?: Answer): void {
      if (!answer || FAILURES.has(answer.responseCode)) {
        refusal = answer ?? refusal
        failed.add(index)
        return askNext()
      }
      if (index !== first) fallback = { index, until: performance.now() + FALLBACK_MS }
      cache.set(key, answer)
      finish(answer)
    }

    function finish(answer?: Answer): void {
      clearInterval(timer)
      for (const cancel of cancels) cancel()
      lookups.delete(key)
      waiting -= waiters.length
      for (const done of waiters) done(answer)
    }

    lookups.set(key, { waiters, finish })
    askNext()
  }

  function resolve(query: Query, done: Done): void {
    const key = cacheKey(query)
    const cached = cache.get(key)
    if (cached || waiting >= limits.waitingQueries) return done(cached)
    waiting++
    // Sharing one look-up also denies a forger many open ids for the same name.
    const running = lookups.get(key)
    if (running) running.waiters.push(done)
    else lookUp(key, query, [done])
  }

  function stop(): void {
    for (const { finish } of [...lookups.values()]) finish()
  }

  return { resolve, stop }
}
