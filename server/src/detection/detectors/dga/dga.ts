import { setImmediate } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Detector, Window } from '../../signals/detector.ts'
import { INCIDENT_SCORE, LEAD_SCORE, type Signal } from '../../signals/signal.ts'
import { loadCommon } from './common.ts'
import { createDomainReader, type Domain } from './domains.ts'
import { groupsOf, strengthOf, type Group } from './groups.ts'
import {
  batchesOf,
  loadLookups,
  resolvedBy,
  searchSuffixes,
  unresolvedIn,
  type Batch,
  type Lookup,
} from './lookups.ts'
import { LEAST_NAMES } from './shapes.ts'
import { signalOf, type Suspect } from './signal.ts'

/** Among groups that leave no doubt, the closest fit is wanted, and not the largest. */
const rankOf = (group: Group): number => Math.min(strengthOf(group), 2)

const closestFirst = (one: Group, other: Group): number =>
  rankOf(other) - rankOf(one) || other.bits - one.bits

async function suspectsIn(
  window: Window,
  batch: Batch,
  domainsOf: (lookups: Lookup[]) => Domain[],
): Promise<Suspect[]> {
  const machines = new Map<string, Omit<Suspect, 'group'> & { group?: Group }>()
  for await (const [machineId, lookups] of unresolvedIn(window, batch)) {
    const machine = machines.get(machineId) ?? { machineId, failed: 0, unknown: 0, forMail: 0 }
    machines.set(machineId, machine)
    for (const result of ['failed', 'unknown'] as const) {
      const domains = domainsOf(lookups.filter((lookup) => lookup.result === result))
      machine[result] += domains.length
      machine.forMail += domains.filter(({ isForMail }) => isForMail).length
      if (domains.length < LEAST_NAMES) continue
      const groups = groupsOf(domains).filter(
        (one) => strengthOf(one) >= LEAD_SCORE / INCIDENT_SCORE,
      )
      machine.group = [...(machine.group ? [machine.group] : []), ...groups].sort(closestFirst)[0]
      await setImmediate()
    }
  }
  return [...machines.values()].flatMap(({ group, ...rest }) => (group ? { ...rest, group } : []))
}

/** A machine that asks for many domains of one shape, as a domain generation algorithm does. */
export const dga: Detector = {
  name: 'dga',
  needs: sql`count(distinct case when coalesce(len(answers), 0) = 0 and named_by = 'record'
    then destination end) >= ${LEAST_NAMES}`,

  async detect(window) {
    await loadLookups(window)
    const batches = await batchesOf(window, LEAST_NAMES)
    if (batches.length === 0) return []
    const common = await loadCommon(window)
    const domainsOf = createDomainReader(window, await searchSuffixes(window), common)
    const signals: Signal[] = []
    // A suspect holds its names, so only one batch's are kept.
    for (const batch of batches) {
      const resolving = new Set(batch.resolving)
      for (const suspect of await suspectsIn(window, batch, domainsOf)) {
        const { machineId, group } = suspect
        const middle = group.members[group.members.length >> 1]?.first ?? 0
        const resolved = resolving.has(machineId) ? await resolvedBy(window, machineId, middle) : []
        signals.push(signalOf(suspect, domainsOf(resolved)))
      }
    }
    return signals
  },
}
