import { indicatorSetOf } from '../../intel/indicators/matcher.ts'
import { currentReference } from '../../intel/reference/current.ts'
import type { Matcher } from '../../parsing/indicators/indicator.ts'
import { compileList } from '../../parsing/indicators/rule-groups.ts'
import { vetted } from '../../parsing/reference/vetted.ts'
import type { Services } from '../../platform/services/services.ts'
import { editionOf, type ListVersion } from './blockable.ts'
import { createListLookup, type ListLookup } from './list-lookup.ts'
import { savedRules } from './saved-rules.ts'

/** A copy reads the whole list, which is too much to repeat often for a full disk. */
const SAVE_RETRY_MS = 300_000

export interface CachedList {
  /** The last version that could be read. Undefined until one has been. */
  matcher?: Matcher
  /** For as long as there is no `matcher`. */
  lookUp: ListLookup
}

interface Entry extends CachedList {
  wanted: ListVersion
  /** What `matcher` was made of. */
  loaded?: { set: Matcher; edition: string }
  savedVersion?: string
  saveAgainAt?: number
  updating?: Promise<void>
}

/** The lists that the gateway blocks by. Each loads by itself, and keeps its last good version. */
interface ListCache {
  get(list: ListVersion): CachedList
  /** Takes the list from the data folder, if it is there. */
  restore(list: ListVersion): Promise<void>
  /** Starts to load and save these versions, and evicts all other lists. */
  update(lists: ListVersion[]): void
  /** Resolves once the loads and copies in progress have ended. */
  settled(): Promise<void>
  /** Abandons the copies in progress. */
  stop(): void
}

export function listCache(services: Services): ListCache {
  const saved = services.use(savedRules)
  const entries = new Map<string, Entry>()
  const stopping = new AbortController()

  function get(list: ListVersion): Entry {
    const entry = entries.get(list.id) ?? {
      wanted: list,
      lookUp: createListLookup(services, list),
    }
    entries.set(list.id, entry)
    return entry
  }

  function report(line: string, error: unknown): void {
    if (!stopping.signal.aborted) services.log.error(line, error)
  }

  async function save(entry: Entry, list: ListVersion): Promise<void> {
    if (entry.savedVersion === editionOf(list) || performance.now() < (entry.saveAgainAt ?? 0))
      return
    try {
      await saved.writeList(list, stopping.signal)
      entry.savedVersion = editionOf(list)
    } catch (error) {
      entry.saveAgainAt = performance.now() + SAVE_RETRY_MS
      report('Autopilot could not save a list for the next start.', error)
    }
  }

  async function bringUpToDate(entry: Entry): Promise<void> {
    let list: ListVersion
    do {
      list = entry.wanted
      try {
        const set = await indicatorSetOf(services, list)
        if (entry.loaded?.set !== set || entry.loaded.edition !== editionOf(list)) {
          entry.matcher = list.reference ? vetted(set, await currentReference(services), true) : set
          entry.loaded = { set, edition: editionOf(list) }
        }
        if (editionOf(entry.wanted) === editionOf(list)) await save(entry, list)
      } catch (error) {
        report('Autopilot could not read a list, and keeps what it last read of it.', error)
      }
    } while (editionOf(entry.wanted) !== editionOf(list) && !stopping.signal.aborted)
  }

  return {
    get,
    async restore(list) {
      const entry = get(list)
      const copy = entry.matcher ? undefined : await saved.readList(list.id)
      if (!copy) return
      entry.matcher = await compileList(copy.groups, () => services.clock.now().getTime())
      entry.savedVersion = copy.version
    },
    update(lists) {
      const ids = new Set(lists.map(({ id }) => id))
      for (const id of entries.keys()) if (!ids.has(id)) entries.delete(id)
      for (const list of lists) {
        const entry = get(list)
        entry.wanted = list
        entry.updating ??= bringUpToDate(entry).finally(() => (entry.updating = undefined))
      }
    },
    async settled() {
      await Promise.all([...entries.values()].flatMap(({ updating }) => updating ?? []))
    },
    stop: () => stopping.abort(),
  }
}
