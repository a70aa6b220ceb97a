import { ADDRESSES_CHANNEL } from '../gateway/directory.ts'
import type { Matcher } from '../intel/indicator.ts'
import { matcherFor } from '../intel/matcher.ts'
import { CHANGES_CHANNEL, type Change } from '../live/changes.ts'
import type { Services } from '../services.ts'
import { isBlocking } from './status.ts'

/** Catches what no message announces, and retries a failed load. */
const RELOAD_MS = 15_000

/** The matchers of the companies that block, in memory, so that no answer waits for the database. */
interface GatewayBlocking {
  blocks(companyId: number, name: string, targets?: string[]): boolean
  /** Whether the lists of this company, or of any, are still being read for the first time. */
  isLoading(companyId?: number): boolean
  /**
   * Follows the matchers until the server stops. Long lists take seconds to read, so it resolves
   * once it knows who blocks.
   */
  start(): Promise<void>
  /** Resolves once this process blocks by what is stored now. */
  reload(): Promise<void>
}

export function gatewayBlocking(services: Services): GatewayBlocking {
  let matchers = new Map<number, Matcher>()
  let loading = new Set<number>()
  let latest = Promise.resolve()
  let queued = false

  async function whoBlocks(): Promise<number[]> {
    const companies = await services.db
      .selectFrom('companies')
      .selectAll()
      .where('autopilot_status', '=', true)
      .where('id', 'in', (query) => query.selectFrom('gateway_addresses').select('company_id'))
      .execute()
    const ids: number[] = []
    for (const company of companies) if (await isBlocking(services, company)) ids.push(company.id)
    return ids
  }

  async function load(): Promise<void> {
    const next = new Map<number, Matcher>()
    for (const id of await whoBlocks()) {
      const matcher = (await matcherFor(services, id)).withoutSample
      next.set(id, matcher)
      if (loading.delete(id)) matchers.set(id, matcher)
    }
    matchers = next
  }

  function reload(): Promise<void> {
    if (queued) return latest
    queued = true
    latest = latest.then(async () => {
      queued = false
      await load().catch((error: unknown) => {
        services.log.error('Autopilot keeps its old lists: they could not be read.', error)
      })
      loading.clear()
    })
    return latest
  }

  function onChange(message: string): void {
    const { companyId, topics } = JSON.parse(message) as Change
    const hasNewIntel = topics.includes('intel') && matchers.has(companyId)
    if (hasNewIntel || topics.includes('company')) void reload()
  }

  return {
    blocks(companyId, destination, answers) {
      const matcher = matchers.get(companyId)
      return matcher?.match({ destination, answers }) !== undefined
    },
    isLoading: (companyId) => (companyId === undefined ? loading.size > 0 : loading.has(companyId)),
    async start() {
      loading = new Set(await whoBlocks())
      const again = (): void => void reload()
      const subscriptions = [
        services.bus.subscribe(CHANGES_CHANNEL, onChange, again),
        services.bus.subscribe(ADDRESSES_CHANNEL, again),
      ]
      const timer = setInterval(again, RELOAD_MS).unref()
      services.onStop(() => {
        for (const unsubscribe of subscriptions) unsubscribe()
        clearInterval(timer)
        return latest
      })
      again()
    },
    reload,
  }
}
