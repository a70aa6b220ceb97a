import { setTimeout as sleep } from 'node:timers/promises'
import { allowListFrom, withAllowList } from '../../parsing/indicators/allow-list.ts'
import type { Contact, Matcher } from '../../parsing/indicators/indicator.ts'
import { anyOf } from '../../parsing/indicators/rule-groups.ts'
import { CHANGES_CHANNEL, type Change } from '../../platform/services/live.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { ADDRESSES_CHANNEL } from '../../traffic/gateways/directory.ts'
import { findBlockingCompanies } from './blocking-companies.ts'
import { listCache, type CachedList } from './list-cache.ts'
import { OFF, ruleSources, type RuleSources } from './rules.ts'
import { savedRules } from './saved-rules.ts'

/** Catches what no message announces, and retries a failed load. */
const RELOAD_MS = 15_000
/** Time enough for short lists. Long ones go on loading in the background. */
const SHORT_LISTS_MS = 500
/** For the database at a start, and for the copies in progress at a stop. */
const TIMEOUT_MS = 3_000

/** The rules of the companies that block. Whatever cannot be read stays as it was last read. */
interface GatewayBlocking {
  /** A promise only while one of the company's lists has not been in memory yet. */
  blocks(companyId: number, name: string, targets?: string[]): boolean | Promise<boolean>
  /** Whether a list of which there was no saved copy is still being read for the first time. */
  isLoading(): boolean
  /** Takes the saved rules, and follows the database's until the server stops. */
  start(): Promise<void>
  /** Resolves once this process knows who blocks now, and by which lists. */
  reload(): Promise<void>
}

interface CompanyRules {
  sources: RuleSources
  lists: CachedList[]
  allowList: Matcher | undefined
}

function atMost(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, sleep(milliseconds, undefined, { ref: false })])
}

function matches(lists: Matcher[], { allowList }: CompanyRules, contact: Contact): boolean {
  return withAllowList(anyOf(lists), allowList).match(contact) !== undefined
}

export function gatewayBlocking(services: Services): GatewayBlocking {
  const cache = services.use(listCache)
  const saved = services.use(savedRules)
  const companies = new Map<number, CompanyRules>()
  /** As they were when each company's rules were last read. */
  const stamps = new Map<number, string>()
  let isSaved = true
  let listsAtStart: CachedList[] = []
  let latest = Promise.resolve()
  let queued = false

  function adopt(companyId: number, sources: RuleSources): void {
    if (sources.tag === (companies.get(companyId)?.sources ?? OFF).tag) return
    isSaved = false
    if (sources === OFF) return void companies.delete(companyId)
    const allowList = sources.allowed.length > 0 ? allowListFrom(sources.allowed) : undefined
    companies.set(companyId, { sources, lists: sources.lists.map(cache.get), allowList })
  }

  function keepOld(error: unknown): void {
    services.log.error('Autopilot keeps its old rules: they could not be read.', error)
  }

  async function readCompanies(): Promise<void> {
    const current = await findBlockingCompanies(services.db)
    for (const id of companies.keys()) if (!current.has(id)) adopt(id, OFF)
    for (const id of stamps.keys()) if (!current.has(id)) stamps.delete(id)
    for (const [id, stamp] of current) {
      if (stamps.get(id) === stamp) continue
      stamps.set(id, stamp)
      try {
        adopt(id, await ruleSources(forCompany(services.db, id), services))
      } catch (error) {
        stamps.delete(id)
        keepOld(error)
      }
    }
  }

  async function load(): Promise<void> {
    await readCompanies().catch(keepOld)
    const lists = [...companies.values()].flatMap(({ sources }) => sources.lists)
    cache.update(lists)
    if (isSaved) return
    await saved.writeCompanies([...companies].map(([id, { sources }]) => [id, sources]))
    await saved.keepOnly(lists.map(({ id }) => id))
    isSaved = true
  }

  function refresh(): Promise<void> {
    if (queued) return latest
    queued = true
    latest = latest.then(async () => {
      queued = false
      await load().catch((error: unknown) => {
        services.log.error('Autopilot could not save its rules for the next start.', error)
      })
    })
    return latest
  }

  async function reload(): Promise<void> {
    await refresh()
    await atMost(SHORT_LISTS_MS, cache.settled())
  }

  function onChange(message: string): void {
    const { companyId, topics } = JSON.parse(message) as Change
    const hasNewIntel = topics.includes('intel') && companies.has(companyId)
    if (!hasNewIntel && !topics.includes('company')) return
    // A change that is made and undone while the rules are read leaves the stamp as it was.
    stamps.delete(companyId)
    void refresh()
  }

  async function lookUp(rules: CompanyRules, contact: Contact): Promise<boolean> {
    const hosts = [contact.destination, ...(contact.answers ?? [])]
    const parts = await Promise.all(
      rules.lists.map(async (list) => list.matcher ?? list.lookUp(hosts)),
    )
    // A list may have arrived while its look-up failed.
    const lists = rules.lists.flatMap(({ matcher }, index) => matcher ?? parts[index] ?? [])
    return matches(lists, rules, contact)
  }

  return {
    blocks(companyId, destination, answers) {
      const rules = companies.get(companyId)
      if (!rules) return false
      const contact = { destination, answers, onEveryPort: true }
      const lists: Matcher[] = []
      for (const { matcher } of rules.lists) if (matcher) lists.push(matcher)
      if (matches(lists, rules, contact)) return true
      return lists.length < rules.lists.length && lookUp(rules, contact)
    },
    isLoading: () => listsAtStart.some(({ matcher }) => !matcher),
    async start() {
      for (const [id, sources] of await saved.readCompanies()) {
        adopt(id, sources)
        for (const list of sources.lists) await cache.restore(list)
      }
      const again = (): void => void refresh()
      const subscriptions = [
        services.bus.subscribe(CHANGES_CHANNEL, onChange, again),
        services.bus.subscribe(ADDRESSES_CHANNEL, again),
      ]
      const timer = setInterval(again, RELOAD_MS).unref()
      services.onStop(async () => {
        for (const unsubscribe of subscriptions) unsubscribe()
        clearInterval(timer)
        await atMost(TIMEOUT_MS, latest.then(cache.settled))
        cache.stop()
      })
      await atMost(TIMEOUT_MS, reload())
      listsAtStart = [...companies.values()].flatMap(({ lists }) => lists)
      void cache.settled().then(() => (listsAtStart = []))
    },
    reload,
  }
}
