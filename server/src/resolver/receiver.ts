import { setTimeout as sleep } from 'node:timers/promises'

/** How long the last replies get to leave before the sockets close. */
export const LINGER_MS = 250
const POLL_MS = 10
const MAPPED_IPV4 = '::ffff:'

export type Transport = 'udp' | 'tcp' | 'tls' | 'https'

export type Reply = (packet?: Buffer) => void

/** What every listener hands its queries to. */
export interface Receiver {
  /** Must call `reply` once, with nothing to leave the packet unanswered. */
  receive(packet: Buffer, source: string, transport: Transport, reply: Reply): void
  serves(source: string): boolean
  onError(error: unknown): void
}

export async function waitUntil(isDone: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs
  while (!isDone() && performance.now() < deadline) await sleep(POLL_MS)
}

/** A dual-stack socket shows IPv4 peers as IPv6, and link-local peers with their interface. */
export function sourceOf(address: string): string {
  if (!address.includes(':')) return address
  if (address.startsWith(MAPPED_IPV4) && address.includes('.')) {
    return address.slice(MAPPED_IPV4.length)
  }
  return address.replace(/%.*/, '')
}
