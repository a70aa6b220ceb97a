import type { Services } from '../services.ts'
import type { CompanyMatcher } from './indicator.ts'
import { matcherFor } from './matcher.ts'

const FRESH_FOR = 1000
const IDLE_LIFETIME = 3_600_000

interface Held {
  matcher: Promise<CompanyMatcher>
  /** Infinity while it is being read. */
  readAt: number
}

const heldMatchers = (): Map<number, Held> => new Map()

/**
 * For callers that cannot afford a query each time. Only the first call waits for the database.
 * Later ones get the matcher in hand, which is renewed in the background at most once a second,
 * and kept if the database is down.
 */
export function heldMatcher(services: Services, companyId: number): Promise<CompanyMatcher> {
  const all = services.use(heldMatchers)
  const held = all.get(companyId)
  if (held && performance.now() - held.readAt < FRESH_FOR) return held.matcher

  for (const [id, { readAt }] of all) {
    if (performance.now() - readAt > IDLE_LIFETIME) all.delete(id)
  }
  const reading = matcherFor(services, companyId)
  const next: Held = { matcher: held?.matcher ?? reading, readAt: Infinity }
  all.set(companyId, next)
  void reading
    .then(
      () => (next.matcher = reading),
      () => held ?? all.delete(companyId),
    )
    .finally(() => (next.readAt = performance.now()))
  return next.matcher
}

/** Has this process's next `heldMatcher` wait for a change that has just been stored. */
export function releaseMatcher(services: Services, companyId: number): void {
  services.use(heldMatchers).delete(companyId)
}
