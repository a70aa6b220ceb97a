import { RESPONSE_CODES } from '../dns/header.ts'

const PROTOCOLS = new Map([
  ['1', 'icmp'],
  ['6', 'tcp'],
  ['17', 'udp'],
  ['58', 'icmp'],
  ['icmpv6', 'icmp'],
  ['ipv6-icmp', 'icmp'],
])

const CODE_NAMES = new Map(Object.entries(RESPONSE_CODES).map(([name, code]) => [code, name]))

/** The one name of an IP protocol, from its number or any name. An unknown one stays as it is. */
export function protocolName(written: string): string {
  const lower = written.toLowerCase()
  return PROTOCOLS.get(lower) ?? lower
}

export function nameOfResponseCode(code: number): string | undefined {
  return CODE_NAMES.get(code)
}
