import { msg } from '../../../../src/contract/i18n/message.ts'
import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import type { Caller } from '../sessions/caller.ts'
import { RetryLater } from '../../platform/http/refusal.ts'
import type { Access } from './route.ts'
import { httpSettings } from '../../platform/http/settings.ts'
import type { Services } from '../../platform/services/services.ts'

/**
 * An MSP's sessions all have one user behind them, so they count by customer. One's own account
 * counts by session, so that a flood with a stolen token cannot stop a change of password. An API key
 * counts by itself.
 */
function counterOf({ userId, home, jti, scopes }: Caller, access: Access): string {
  return access === 'self' || scopes ? jti : `${userId} ${home.id}`
}

/** A service that counts a signed-in call, or refuses it with 429. It counts in memory alone. */
export function callRate({ settings, clock }: Services): (caller: Caller, access: Access) => void {
  const max = settings.read(httpSettings).callsPerMinute
  const reason = msg('At most {max} calls can be made in a minute', { max })
  const counts = new Map<string, number>()
  let countedMinute = 0

  return (caller, access) => {
    const now = clock.now().getTime()
    const minute = Math.floor(now / MINUTE)
    if (minute !== countedMinute) counts.clear()
    countedMinute = minute
    const counter = counterOf(caller, access)
    const count = (counts.get(counter) ?? 0) + 1
    counts.set(counter, count)
    if (count <= max) return
    throw new RetryLater(429, 'too_many_calls', reason, Math.ceil((MINUTE - (now % MINUTE)) / 1000))
  }
}
