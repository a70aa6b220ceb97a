import type { BlockRules, RuleGroup } from '../../../../src/contract/api/block-rules.ts'
import { BASE_SEVERITY } from '../../../../src/contract/rules/incidents.ts'
import { indicatorPages } from '../../intel/indicators/load-set.ts'
import { IS_FEED_SOURCE, IS_SAMPLE_SOURCE } from '../../intel/indicators/source-kinds.ts'
import { selectSources } from '../../intel/indicators/sources.ts'
import { readAllowed } from '../../intel/indicators/stored-allow-list.ts'
import { versionedReference } from '../../intel/reference/current.ts'
import { groupIndicators } from '../../parsing/indicators/rule-groups.ts'
import { Outage } from '../../platform/database/outage.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { blockable, editionOf, type ListVersion } from './blockable.ts'
import { isBlocking } from './status.ts'

const READ_ATTEMPTS = 4
const WORST_FIRST = Object.keys(BASE_SEVERITY)

/** What a company's rules are made of. It costs little to read, however long the lists are. */
export interface RuleSources {
  /** Changes whenever the rules do. */
  tag: string
  lists: ListVersion[]
  allowed: BlockRules['allowed']
}

export const OFF: RuleSources = { tag: '"off"', lists: [], allowed: [] }

/** The company's and its providers' lists, then the shared feeds, less the sample's. */
async function findBlockingLists(db: CompanyDb, services: Services): Promise<ListVersion[]> {
  const lists = await selectSources(db)
    .select(['id', 'name', 'version', IS_FEED_SOURCE.as('isFeed')])
    .where(({ not }) => not(IS_SAMPLE_SOURCE))
    .where('version', 'is not', null)
    .$narrowType<{ version: string }>()
    .orderBy('company_id')
    .orderBy('id')
    .execute()
  const vetting = lists.some(({ isFeed }) => isFeed)
    ? await versionedReference(services)
    : undefined
  return lists.map(({ isFeed, ...list }) =>
    isFeed ? { ...list, reference: vetting?.version } : list,
  )
}

/** Only lists block: a detector's finding never becomes a rule. */
export async function ruleSources(db: CompanyDb, services: Services): Promise<RuleSources> {
  const company = await db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', db.companyId)
    .executeTakeFirstOrThrow()
  if (!(await isBlocking(services, company))) return OFF

  const lists = await findBlockingLists(db, services)
  const allowed = (await readAllowed(db)).flatMap(({ kind, value }) =>
    kind === 'url' ? [] : [{ kind, value }],
  )
  return { tag: `"${hashSecret(JSON.stringify([lists, allowed]))}"`, lists, allowed }
}

export async function* groupPages(
  services: Services,
  list: ListVersion,
): AsyncGenerator<RuleGroup[]> {
  const isBlockable = await blockable(services, list)
  for await (const entries of indicatorPages(services.bulkDb, list.id)) {
    const page = entries.filter(isBlockable)
    const now = services.clock.now().getTime()
    yield [...new Set(page.map(({ threat }) => threat))].flatMap((threat) => {
      const rank = WORST_FIRST.indexOf(threat)
      const alike = page.filter((indicator) => indicator.threat === threat)
      return groupIndicators(alike, now).map((group) => ({ ...group, rank }))
    })
  }
}

/**
 * What a company blocks at its appliances and its firewalls: all of it, or an error. A list that
 * changed or went while it was read may have been read in part, so the versions are checked after.
 */
export async function readRules(db: CompanyDb, services: Services): Promise<BlockRules> {
  const byVersion = new Map<string, RuleGroup[]>()
  let sources = await ruleSources(db, services)
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    const { tag, lists, allowed } = sources
    for (const list of lists) {
      if (byVersion.has(editionOf(list))) continue
      const pages: RuleGroup[][] = []
      for await (const page of groupPages(services, list)) pages.push(page)
      byVersion.set(editionOf(list), pages.flat())
    }
    sources = await ruleSources(db, services)
    if (sources.tag !== tag) continue

    const groups = lists.flatMap((source, list) =>
      (byVersion.get(editionOf(source)) ?? []).map((group) => ({ ...group, list })),
    )
    const blocked = groups.filter(({ exception }) => !exception)
    return { tag, allowed, blocked, exceptions: groups.filter(({ exception }) => exception) }
  }
  throw new Outage('The lists kept changing while they were read')
}
