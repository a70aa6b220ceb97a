import ipaddr from 'ipaddr.js'
import type { BlockRules } from '../../../src/core/wire/block-rules.ts'
import { displayNetwork } from '../gateway/networks.ts'

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number]

function rangeOf(value: string): Range {
  if (value.includes('/')) return ipaddr.parseCIDR(value)
  return [ipaddr.parse(value), value.includes(':') ? 128 : 32]
}

function covers(outer: Range, [address, bits]: Range): boolean {
  return outer[0].kind() === address.kind() && outer[1] <= bits && address.match(outer)
}

/** What is left of a range without the holes, by halving it around them. */
function subtract(range: Range, holes: Range[]): Range[] {
  if (holes.some((hole) => covers(hole, range))) return []
  const inside = holes.filter((hole) => covers(range, hole))
  if (inside.length === 0) return [range]
  const [address, bits] = range
  const upper = address
    .toByteArray()
    .map((byte, index) => (index === bits >> 3 ? byte | (0x80 >> (bits % 8)) : byte))
  return [address, ipaddr.fromByteArray(upper)].flatMap((half) =>
    subtract([half, bits + 1], inside),
  )
}

function withParents(name: string): string[] {
  return name.split('.').map((_label, index, labels) => labels.slice(index).join('.'))
}

function valuesOf(groups: BlockRules['blocked']): string[] {
  return groups.flatMap(({ values }) => values.split('\n'))
}

/** A firewall blocks subdomains too, so a domain above an allowed name is left out. */
export function blockedDomains({ blocked, allowed }: BlockRules): string[] {
  const names = new Set(allowed.filter(({ kind }) => kind === 'domain').map(({ value }) => value))
  const above = new Set([...names].flatMap(withParents))
  const domains = valuesOf(blocked.filter(({ kind }) => kind === 'domain'))
  if (names.size === 0) return domains
  return domains.filter(
    (domain) => !above.has(domain) && !withParents(domain).some((parent) => names.has(parent)),
  )
}

export function blockedAddresses({ blocked, allowed }: BlockRules): string[] {
  const holes = allowed.filter(({ kind }) => kind !== 'domain').map(({ value }) => rangeOf(value))
  const values = valuesOf(blocked.filter(({ kind }) => kind !== 'domain'))
  if (holes.length === 0) return values
  return values
    .flatMap((value) => subtract(rangeOf(value), holes))
    .map(([address, bits]) => displayNetwork(`${address.toString()}/${bits}`))
}
