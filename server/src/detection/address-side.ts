import ipaddr from 'ipaddr.js'

const INSIDE_RANGES = new Set(['private', 'uniqueLocal', 'carrierGradeNat'])
const LOCAL_RANGES = new Set(['loopback', 'linkLocal', 'multicast', 'broadcast', 'unspecified'])

/** Where an address leads. `local` is no single other machine: a group, or the sender itself. */
export function sideOf(address: string): 'inside' | 'outside' | 'local' {
  const range = ipaddr.process(address).range()
  if (LOCAL_RANGES.has(range)) return 'local'
  return INSIDE_RANGES.has(range) ? 'inside' : 'outside'
}
