import type { ApplianceState } from '../../contract/api/appliances.ts'
import type { ListedCollector } from '../../contract/api/collector-list.ts'
import { collectorState, type CollectorState } from '../../contract/rules/collector-state.ts'
import { MINUTE } from '../../contract/rules/wall-clock.ts'

/** An appliance calls every ten seconds. The rest is for a browser whose clock is a little off. */
const DISCONNECTED_AFTER = 3 * MINUTE

export function connectionOf(
  { activated_at, heartbeat }: ApplianceState,
  now: number,
): CollectorState {
  // A heartbeat from before a rotation says nothing of the appliance that has the new key.
  if (!activated_at || !heartbeat || heartbeat.at < activated_at) return 'waiting'
  return now - Date.parse(heartbeat.at) < DISCONNECTED_AFTER ? 'active' : 'silent'
}

/** Whether data is coming now. It is not, however recent the last, once the way in is shut. */
export function flowOf({ last_seen_at, appliance }: ListedCollector, now: number): CollectorState {
  const state = collectorState(last_seen_at, now)
  const isShut = appliance && (!appliance.activated_at || connectionOf(appliance, now) === 'silent')
  return state === 'active' && isShut ? 'silent' : state
}
