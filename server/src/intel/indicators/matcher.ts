import { sql } from 'kysely'
import { withAllowList } from '../../parsing/indicators/allow-list.ts'
import type { IndicatorSet } from '../../parsing/indicators/indicator-set.ts'
import type { CurrentMatcher } from '../../parsing/indicators/indicator.ts'
import { anyOf } from '../../parsing/indicators/rule-groups.ts'
import { withTestNames } from '../../parsing/indicators/test-names.ts'
import { vetted, type VettedList } from '../../parsing/reference/vetted.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { prepared } from '../../platform/database/prepared.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { FETCHED_VERSION, versionedReference } from '../reference/current.ts'
import { epochOf } from './epoch.ts'
import { loadSet } from './load-set.ts'
import { IS_FEED_SOURCE, IS_SAMPLE_SOURCE, isSourceOf } from './sources.ts'
import { allowListOf, allowListVersion } from './stored-allow-list.ts'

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

interface Versions {
  epoch: number
  allowed: string | null
  reference: string | null
  sources: { id: string; name: string; version: string; sample: boolean; feed: boolean }[] | null
}

async function vettedSets(
  services: Services,
  sources: NonNullable<Versions['sources']>,
  referenceVersion: string | null | undefined,
): Promise<VettedList[]> {
  if (sources.length === 0) return []
  const { reference } = await versionedReference(services, referenceVersion)
  return Promise.all(
    sources.map(async (source) =>
      vetted(await indicatorSetOf(services, source), reference, source.feed),
    ),
  )
}

/** The same, with the epoch for which it holds. */
export async function matcherWithEpoch(
  services: Services,
  companyId: number,
): Promise<{ matcher: CurrentMatcher; epoch: number }> {
  const db = forCompany(services.db, companyId)
  const [versions] = await prepared(
    db,
    sql<Versions>`
    select ${epochOf(db)} as epoch, ${allowListVersion(db)} as allowed,
    ${FETCHED_VERSION} as reference, json_agg(
      json_build_object(
        'id', id, 'name', name, 'version', version,
        'sample', ${IS_SAMPLE_SOURCE}, 'feed', ${IS_FEED_SOURCE}
      ) order by created_at, id
    ) as sources
    from ${tableAcrossCompanies('indicator_sources')}
    where ${isSourceOf(companyId)} and version is not null
  `,
  )
  const sources = versions?.sources ?? []

  const sets = await vettedSets(services, sources, versions?.reference)
  const allowList = await allowListOf(db, services, versions?.allowed ?? null)
  const real = sets.filter((_set, index) => !sources[index]?.sample)
  const confirmed = withAllowList(withTestNames(sets), allowList)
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
  }
  return { matcher, epoch: versions?.epoch ?? 0 }
}
