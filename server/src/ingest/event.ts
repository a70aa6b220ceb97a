import type { DataSource } from '../../../src/core/rules/data-sources.ts'

/** One observed contact, the same whichever collector or format it came from. */
export interface NetworkEvent {
  /** Milliseconds since the epoch. */
  time: number
  source: DataSource
  /** The machine that made the contact, as a canonical IP address. */
  client: string
  /** A name (lower case, punycode, no final dot) or a canonical IP address. */
  destination: string
  clientName?: string
  queryType?: string
  /** As DNS names it: NOERROR, NXDOMAIN and so on. */
  responseCode?: string
  /** Addresses and CNAME targets in a DNS answer, written like `destination`. */
  answers?: string[]
}
