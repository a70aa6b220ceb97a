import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Services } from '../services.ts'
import { IndicatorSet } from './indicator-set.ts'
import type { Indicator, IndicatorSource, Matcher } from './indicator.ts'
import { withTestNames } from './test-names.ts'

const PAGE_SIZE = 20_000
const IDLE_LIFETIME = 3_600_000

interface LoadedSet {
  set: Promise<IndicatorSet>
  usedAt: number
}

/** This process's copies of the sources, by version. */
const loadedSets = (): Map<string, LoadedSet> => new Map()

/**
 * Matches the test names and the company's indicators as they are now. Each call reads the
 * sources' versions, so a change made by any process counts at once. Call it once per batch, and
 * outside a transaction.
 */
export async function matcherFor(services: Services, companyId: number): Promise<Matcher> {
  const sources = await services.db
    .selectFrom('indicator_sources')
    .select(['id', 'name', 'version'])
    .where('company_id', '=', companyId)
    .where('version', 'is not', null)
    .$narrowType<{ version: string }>()
    .orderBy('created_at')
    .orderBy('id')
    .execute()

  const cache = services.use(loadedSets)
  const usedAt = services.clock.now().getTime()
  const sets = sources.map(({ version, ...source }) => {
    const set =
      cache.get(version)?.set ??
      loadSet(services.db, source).catch((error: unknown) => {
        cache.delete(version)
        throw error
      })
    cache.set(version, { set, usedAt })
    return set
  })
  for (const [version, loaded] of cache) {
    if (usedAt - loaded.usedAt > IDLE_LIFETIME) cache.delete(version)
  }
  return withTestNames(await Promise.all(sets))
}

async function loadSet(db: Database, source: IndicatorSource): Promise<IndicatorSet> {
  const set = new IndicatorSet(source)
  let last: Indicator | undefined
  do {
    const page: Indicator[] = await db
      .selectFrom('indicators')
      .select(['value', 'kind', 'threat'])
      .where('source_id', '=', source.id)
      .where(sql<boolean>`(value, kind) > (${last?.value ?? ''}, ${last?.kind ?? ''})`)
      .orderBy('value')
      .orderBy('kind')
      .limit(PAGE_SIZE)
      .execute()
    for (const indicator of page) set.add(indicator)
    last = page[PAGE_SIZE - 1]
  } while (last)
  return set
}
