import { contains } from '../../parsing/events/networks.ts'
import { NetworkTable } from '../../parsing/indicators/network-table.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import { CHANGES_CHANNEL, type Change } from '../../platform/services/live.ts'
import type { Services } from '../../platform/services/services.ts'
import type { GatewayKey } from './claims.ts'

export const ADDRESSES_CHANNEL = 'gateway-addresses'

/** Catches what no message announces, such as a deleted company, and retries a failed load. */
const RELOAD_MS = 30_000
const REMEMBERED_SOURCES = 10_000

/** Begins the source of a roaming device, and no address. */
const DEVICE = '#'

/** Whose queries these are. */
export interface Sender extends GatewayKey {
  /** The name of a roaming device. */
  device?: string
}

/** What stands for a roaming device where others have an address. It does not hold the secret. */
export function deviceSource(secret: string): string {
  return DEVICE + hashSecret(secret)
}

/** The claims and devices, in memory, so that no DNS answer waits for the database. */
interface Directory {
  /** For an address or a `deviceSource`. */
  gatewayAt(source: string): Sender | undefined
  /** The gateway that a one-time name would prove, if the source lies in the claimed range. */
  claimant(proofName: string, source: string): GatewayKey | undefined
  /** Loads the claims and follows their changes until the server stops. */
  start(): Promise<void>
  /** Call it after the commit. It resolves once this process answers by the new claims. */
  announce(companyId: number): Promise<void>
}

export function gatewayDirectory(services: Services): Directory {
  let proven = new NetworkTable<GatewayKey>()
  let unproven = new Map<string, { gateway: GatewayKey; network: string }>()
  let devices = new Map<string, Sender>()
  /** Spares a busy source the parsing of its address for each query. */
  const bySource = new Map<string, GatewayKey>()
  let latest = Promise.resolve()
  let queued = false

  async function load(): Promise<void> {
    const claims = await acrossCompanies(services.db)
      .selectFrom('gateway_addresses')
      .selectAll()
      .execute()
    const roaming = await acrossCompanies(services.db)
      .selectFrom('roaming_devices')
      .select(['secret_hash', 'company_id as companyId', 'collector_id as collectorId'])
      .select('name as device')
      .execute()
    devices = new Map(roaming.map(({ secret_hash, ...sender }) => [DEVICE + secret_hash, sender]))
    proven = new NetworkTable()
    unproven = new Map()
    bySource.clear()
    for (const { company_id, collector_id, network, proof_name, active } of claims) {
      const gateway = { companyId: company_id, collectorId: collector_id }
      if (proof_name) unproven.set(proof_name, { gateway, network })
      else if (active) proven.add(network, gateway)
    }
  }

  /** Loads run one at a time, so an older one never overwrites a newer. */
  function reload(): void {
    if (queued) return
    queued = true
    latest = latest.then(async () => {
      queued = false
      await load().catch((error: unknown) => {
        services.log.error('The gateway keeps its old addresses: they could not be read.', error)
      })
    })
  }

  /** An offboarding replaces secrets from a lower layer, and then announces these two topics. */
  function onChange(message: string): void {
    const { topics } = JSON.parse(message) as Change
    if (topics.includes('users') && topics.includes('collectors')) reload()
  }

  return {
    gatewayAt(source) {
      const known = bySource.get(source)
      if (known) return known
      if (source.startsWith(DEVICE)) return devices.get(source)
      const gateway = proven.find(source)?.value
      if (gateway && bySource.size < REMEMBERED_SOURCES) bySource.set(source, gateway)
      return gateway
    },
    claimant(proofName, source) {
      const claim = unproven.get(proofName)
      return claim && contains(claim.network, source) ? claim.gateway : undefined
    },
    start() {
      const subscriptions = [
        services.bus.subscribe(ADDRESSES_CHANNEL, reload, reload),
        services.bus.subscribe(CHANGES_CHANNEL, onChange),
      ]
      const timer = setInterval(reload, RELOAD_MS).unref()
      services.onStop(() => {
        for (const unsubscribe of subscriptions) unsubscribe()
        clearInterval(timer)
        return latest
      })
      reload()
      return latest
    },
    async announce(companyId) {
      services.bus.publish(ADDRESSES_CHANNEL, '')
      await latest
      services.live.publish(companyId, ['collectors'])
    },
  }
}
