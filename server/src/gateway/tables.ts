/** A gateway's claim to a range of source addresses. Proven ranges never overlap. */
export interface GatewayAddressesTable {
  company_id: number
  collector_id: string
  network: string
  /** The one-time name that would prove the claim; null once it counts. */
  proof_name: string | null
}

declare module '../database/tables.ts' {
  interface Tables {
    gateway_addresses: GatewayAddressesTable
  }
}
