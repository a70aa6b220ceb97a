import { DAY, MINUTE } from '../../../../../src/contract/rules/wall-clock.ts'
import { ASSUMED_LENGTH } from '../../../parsing/events/lease-history.ts'
import { isRelease, type Lease } from '../../../parsing/events/lease.ts'
import { isFactoryName, nameKey } from '../identity.ts'
import type { Observation } from './observation.ts'

/** Between two events that name it, this far apart at most, a machine is taken to have stayed. */
export const LONGEST_SILENCE = DAY
/** So that a live stream need not be stored at every event. It ends where another holder follows. */
export const STAYS_AFTER_EVENT = 2 * MINUTE

export interface Holder {
  id: string
  /** Only from a lease. */
  mac?: string
  name?: string
}

/** `to` is exclusive. */
export interface Span {
  from: number
  to: number
  holder: Holder
}

/** The machine that has a leased hardware address, and the one that has a name. */
export interface Identities {
  ofMac(mac: string): Holder
  ofName(name: string, mac?: string): Holder
}

/** One machine's unbroken leases. */
interface Tenure extends Span {
  renewed: number
  hasStatedEnd: boolean
  names: Set<string>
}

/** Without a holder, events name several machines at once. */
interface Stretch {
  from: number
  to: number
  holder?: Holder
  isLeased?: boolean
  /** A lease follows within its events. */
  isCut?: boolean
}

function tenuresOf(leases: readonly Lease[], identities: Identities): Tenure[] {
  const tenures: Tenure[] = []
  for (const lease of leases) {
    const { time, mac, name, ends } = lease
    const holder = mac ? identities.ofMac(mac) : name ? identities.ofName(name) : undefined
    const last = tenures.at(-1)
    let current = last && time <= last.to ? last : undefined
    if (isRelease(lease) && mac && current?.holder.mac && current.holder.mac !== mac) continue
    // An expiry names nobody. At the moment of a handover it is the last holder's, whichever came first.
    if (isRelease(lease) && !holder && current?.from === time) continue
    if (current) current.to = time
    if (isRelease(lease) || !holder) continue
    if (current?.holder.id !== holder.id) {
      current = {
        holder,
        from: time,
        to: time,
        renewed: time,
        hasStatedEnd: false,
        names: new Set(),
      }
      tenures.push(current)
    }
    current.to = ends ?? time + ASSUMED_LENGTH
    current.renewed = time
    current.hasStatedEnd = ends !== undefined
    if (name) current.names.add(nameKey(name))
  }
  return tenures
}

/** A lease whose length is only assumed ends when events name a new machine at its address. */
function endOutlivedLeases(tenures: Tenure[], named: readonly Observation[]): void {
  // A firewall goes on using the last holder's name for a while.
  const known = new Set<string>()
  for (const tenure of tenures) {
    for (const name of tenure.names) known.add(name)
    if (tenure.hasStatedEnd || tenure.names.size === 0) continue
    for (const { name, mac, first } of named) {
      if (first >= tenure.to) break
      const key = nameKey(name)
      if (first < tenure.from || known.has(key) || isFactoryName(key)) continue
      // The lease was renewed afterwards, so this is another name of its holder.
      if (first <= tenure.renewed || mac === tenure.holder.mac) known.add(key)
      else tenure.to = first
    }
  }
}

function stretchesOf(
  named: readonly Observation[],
  holderOf: (one: Observation) => Holder,
): Stretch[] {
  const stretches: Stretch[] = []
  for (const one of named) {
    const holder = holderOf(one)
    const last = stretches.at(-1)
    if (last && (one.first < last.to - 1 || one.first === last.from)) {
      last.to = Math.max(last.to, one.last + 1)
      if (last.holder?.id !== holder.id) last.holder = undefined
    } else {
      if (last) last.to = Math.min(last.to, one.first)
      stretches.push({ from: one.first, to: one.last + 1, holder })
    }
  }
  return stretches
}

function outside(stretch: Stretch, tenures: readonly Tenure[]): Stretch[] {
  const parts: Stretch[] = []
  let { from } = stretch
  for (const tenure of tenures) {
    if (tenure.to <= from || tenure.from >= stretch.to) continue
    if (tenure.from > from) parts.push({ ...stretch, from, to: tenure.from, isCut: true })
    from = tenure.to
  }
  return from < stretch.to ? [...parts, { ...stretch, from }] : parts
}

/** Joins spans of one machine that touch, and leaves out the empty ones. */
export function joinSpans(sorted: readonly Span[]): Span[] {
  const joined: Span[] = []
  for (const { from, to, holder } of sorted) {
    const last = joined.at(-1)
    if (from >= to) continue
    if (last?.to === from && last.holder.id === holder.id) last.to = to
    else joined.push({ from, to, holder })
  }
  return joined
}

/**
 * Who held one address when, from its leases and its observations, each sorted by time. Leases come
 * first, and names in events fill the gaps. A hardware address in an event may be a router's, and
 * so decides nothing by itself.
 */
export function spansOf(
  leases: readonly Lease[],
  observations: readonly Observation[],
  identities: Identities,
): Span[] {
  const named = observations.filter(({ name }) => name)
  const all = tenuresOf(leases, identities)
  endOutlivedLeases(all, named)
  const tenures = all.filter(({ from, to }) => from < to)
  const leasedMacs = new Set(leases.map(({ mac }) => mac))
  const seen = stretchesOf(named, ({ name, mac }) =>
    leasedMacs.has(mac) ? identities.ofMac(mac) : identities.ofName(name, mac),
  )
  const stretches: Stretch[] = [
    ...tenures.map((tenure) => ({ ...tenure, isLeased: true })),
    ...seen.flatMap((stretch) => outside(stretch, tenures)),
  ].sort((a, b) => a.from - b.from)

  return joinSpans(
    stretches.flatMap(({ from, to, holder, isLeased, isCut }, index): Span[] => {
      if (!holder) return []
      if (isLeased || isCut) return [{ from, to, holder }]
      const next = stretches[index + 1]
      if (!next || next.from - to > LONGEST_SILENCE) {
        return [{ from, to: to + STAYS_AFTER_EVENT, holder }]
      }
      return [{ from, to: next.holder?.id === holder.id ? next.from : to, holder }]
    }),
  )
}
