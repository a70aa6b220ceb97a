import { sql, type CompiledQuery } from 'kysely'
import { withAllowList } from '../../parsing/indicators/allow-list.ts'
import type { IndicatorSet } from '../../parsing/indicators/indicator-set.ts'
import type { CurrentMatcher, Matcher } from '../../parsing/indicators/indicator.ts'
import { anyOf } from '../../parsing/indicators/rule-groups.ts'
import { withTestNames } from '../../parsing/indicators/test-names.ts'
import { vetted, type VettedList } from '../../parsing/reference/vetted.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { PREPARED } from '../../platform/database/prepared.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { FETCHED_VERSION, versionedReference } from '../reference/current.ts'
import { epochOfCompany } from './epoch.ts'
import { loadSet } from './load-set.ts'
import { IS_FEED_SOURCE, IS_SAMPLE_SOURCE } from './source-kinds.ts'
import { isSourceOf } from './sources.ts'
import { allowListOf, allowListVersionOf } from './stored-allow-list.ts'

const IDLE_LIFETIME = 3_600_000

interface LoadedSet {
  version: string
  set: Promise<IndicatorSet>
  usedAt: number
}

/** This process's copies of the sources, by id, so that a new version drops the old. */
const loadedSets = (): Map<string, LoadedSet> => new Map()

/** A source in memory, loaded once for everybody who asks. */
export function indicatorSetOf(
  services: Services,
  { id, name, version }: { id: string; name: string; version: string },
): Promise<IndicatorSet> {
  const cache = services.use(loadedSets)
  const usedAt = services.clock.now().getTime()
  const known = cache.get(id)
  const set =
    known?.version === version
      ? known.set
      : loadSet(services, { id, name }).catch((error: unknown) => {
          if (cache.get(id)?.version === version) cache.delete(id)
          throw error
        })
  // Set anew, so that the map stays in order of use and the idle ones come first.
  cache.delete(id)
  cache.set(id, { version, set, usedAt })
  for (const [idleId, loaded] of cache) {
    if (usedAt - loaded.usedAt <= IDLE_LIFETIME) break
    cache.delete(idleId)
  }
  return set
}

/**
 * Matches the test names and the company's indicators as they are now. Each call reads the
 * sources' versions, so a change made by any process counts at once. Call it once per batch, and
 * outside a transaction.
 */
export async function matcherFor(services: Services, companyId: number): Promise<CurrentMatcher> {
  return (await matcherWithEpoch(services, companyId)).matcher
}

interface SourceVersion {
  id: string
  name: string
  version: string
  sample: boolean
  feed: boolean
  /** What a customer's findings call a provider's source. */
  inheritedAs: string | null
}

interface Versions {
  epoch: number
  allowed: string | null
  reference: string | null
  sources: SourceVersion[] | null
}

/** The set in memory is the provider's too, so its name is changed on the way out. */
function renamed(list: VettedList, { id, inheritedAs: name }: SourceVersion): VettedList {
  if (name === null) return list
  const rename = (matcher: Matcher): Matcher => ({
    match(contact) {
      const match = matcher.match(contact)
      return match && { ...match, source: { id, name } }
    },
  })
  return { ...rename(list), doubted: rename(list.doubted) }
}

async function vettedSets(
  services: Services,
  sources: SourceVersion[],
  referenceVersion: string | null | undefined,
): Promise<VettedList[]> {
  if (sources.length === 0) return []
  const { reference } = await versionedReference(services, referenceVersion)
  return Promise.all(
    sources.map(async (source) =>
      renamed(vetted(await indicatorSetOf(services, source), reference, source.feed), source),
    ),
  )
}

/** Every batch runs it, so it is compiled once. Its one parameter is the company's id. */
function versionsQuery({ db }: Services): CompiledQuery<Versions> {
  const company = sql`$1::int`
  return sql<Versions>`
    select ${epochOfCompany(company)} as epoch, ${allowListVersionOf(company)} as allowed,
    ${FETCHED_VERSION} as reference, json_agg(
      json_build_object(
        'id', id, 'name', name, 'version', version,
        'sample', ${IS_SAMPLE_SOURCE}, 'feed', ${IS_FEED_SOURCE},
        'inheritedAs', case when company_id <> ${company} then (
          select case when entered then owner.name else indicator_sources.name || ' (' || owner.name || ')' end
          from companies as owner where owner.id = indicator_sources.company_id
        ) end
      ) order by created_at, id
    ) as sources
    from ${tableAcrossCompanies('indicator_sources')}
    where ${isSourceOf(company)} and version is not null 
    ${PREPARED}`.compile(db)
}

/** The same, with the epoch for which it holds. */
export async function matcherWithEpoch(
  services: Services,
  companyId: number,
): Promise<{ matcher: CurrentMatcher; epoch: number }> {
  const db = forCompany(services.db, companyId)
  const query = { ...services.use(versionsQuery), parameters: [companyId] }
  const [versions] = (await db.unscoped.executeQuery<Versions>(query)).rows
  const sources = versions?.sources ?? []

  const sets = await vettedSets(services, sources, versions?.reference)
  const allowList = await allowListOf(db, services, versions?.allowed ?? null)
  const real = sets.filter((_set, index) => !sources[index]?.sample)
  const withoutAllowList = withTestNames(sets)
  const confirmed = withAllowList(withoutAllowList, allowList)
  const doubted = withAllowList(anyOf(sets.map((set) => set.doubted)), allowList)
  const matcher: CurrentMatcher = {
    ...confirmed,
    doubted: {
      match(contact) {
        const match = doubted.match(contact)
        return match && !confirmed.match(contact) ? match : undefined
      },
    },
    withoutSample: withAllowList(withTestNames(real), allowList),
    withoutAllowList,
  }
  return { matcher, epoch: versions?.epoch ?? 0 }
}
