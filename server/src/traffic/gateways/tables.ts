import type { GeneratedAlways } from 'kysely'

/** A gateway's claim to a range of source addresses. Active ranges never overlap. */
export interface GatewayAddressesTable {
  company_id: number
  collector_id: string
  network: string
  /** The one-time name that would prove a public range; null once it is proven. */
  proof_name: string | null
  /**
   * Set for a private range, which nobody can prove. `automatic` is for the operator's own
   * company, and ends when the operator is of another.
   */
  approval: 'waiting' | 'granted' | 'automatic' | null
  /** Whether queries from the range count for the gateway. */
  active: GeneratedAlways<boolean>
}

/** A machine that a gateway knows by a secret, wherever it is. */
export interface RoamingDevicesTable {
  company_id: number
  id: string
  collector_id: string
  name: string
  secret_hash: string
  sealed_secret: string
  /** When it got this secret. */
  issued_at: Date
  created_at: Date
  /** Its last query with this secret, to the minute. */
  last_seen_at: Date | null
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    gateway_addresses: GatewayAddressesTable
    roaming_devices: RoamingDevicesTable
  }
}
