import { tierIncludes } from '../../../src/core/rules/tiers.ts'
import { planOf } from '../billing/plan.ts'
import type { Matcher } from '../intel/indicator.ts'
import { matcherFor } from '../intel/matcher.ts'
import type { Services } from '../services.ts'
import { matchPastMail } from '../spambox/past.ts'
import { readLines, readSightingKey } from './blocks/lines.ts'
import { readBlocks, type Block } from './blocks/read-blocks.ts'
import { matchSightings, type Place } from './match-sightings.ts'
import { markAllUnswept } from './unswept.ts'
import { retireMatchers, withMatcher } from './with-matcher.ts'

/**
 * Matches the stored sightings and mail against indicators just added, and gives the number
 * of contacts found. Running it again finds nothing more. Given `added`, only destinations that
 * those indicators match are looked at closely.
 */
export async function matchPast(
  services: Services,
  companyId: number,
  added?: Matcher,
): Promise<number> {
  await retireMatchers(services.db, companyId)
  if (!added) await markAllUnswept(services.db, companyId)
  if (!(await mayMatchPast(services, companyId))) return 0
  let found = 0
  for await (const blocks of readBlocks(services.db, companyId)) {
    const hits = placesMatched(blocks, added ?? (await matcherFor(services, companyId)))
    if (hits.length === 0) continue
    found += await withMatcher(services, companyId, (db, current) =>
      matchSightings(db, companyId, hits, current, services),
    )
    services.live.publish(companyId, ['activity', 'incidents', 'notifications'])
  }
  await matchPastMail(services, companyId, added)
  return found
}

async function mayMatchPast(services: Services, companyId: number): Promise<boolean> {
  const company = await services.db
    .selectFrom('companies')
    .where('id', '=', companyId)
    .selectAll()
    .executeTakeFirst()
  return (
    company !== undefined && tierIncludes((await planOf(services, company)).tier, 'past-matching')
  )
}

/** Where in these blocks the matcher finds anything. */
function placesMatched(blocks: Block[], matcher: Matcher): Place[] {
  const places = new Map<string, Place>()
  for (const { quarter, lines } of blocks) {
    for (const [key] of readLines(lines)) {
      const sighted = readSightingKey(key)
      const { destination } = sighted
      if (matcher.match(sighted)) places.set(`${quarter} ${destination}`, { quarter, destination })
    }
  }
  return [...places.values()]
}
