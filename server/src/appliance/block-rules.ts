import type { BlockRules } from '../../../src/core/wire/block-rules.ts'
import { allowListFrom, withAllowList } from '../intel/allow-list.ts'
import { IndicatorSet } from '../intel/indicator-set.ts'
import type { Matcher } from '../intel/indicator.ts'

/** Matches as the server does. Indicators expire in it even while the server is out of reach. */
export function compileRules({ blocked, allowed }: BlockRules): Matcher {
  const set = new IndicatorSet({ id: 'autopilot', name: 'Autopilot' })
  for (const { kind, expires, values } of blocked) {
    for (const value of values.split('\n')) {
      set.add({ kind, value, threat: 'Malware', expires: expires ?? undefined })
    }
  }
  return withAllowList(set, allowListFrom(allowed))
}
