import { sql } from 'kysely'
import { FINDING_TOPICS, withdrawFindings } from '../incidents/record.ts'
import { removeIndicatorSource } from '../intel/sources.ts'
import type { Services } from '../services.ts'
import { withdrawMailMatches } from '../spambox/withdraw.ts'
import { recountThreats } from './day-counts.ts'
import { matchSightings, type Place } from './match-sightings.ts'
import { retireMatchers, withMatcher } from './with-matcher.ts'

/**
 * Removes a collector, an upload or the sample with all that came of it: traffic, indicators,
 * contacts and incidents. Gives false if there was none. Safe to repeat after an interruption.
 */
export async function removeCollector(
  services: Services,
  companyId: number,
  id: string,
): Promise<boolean> {
  await removeIndicatorSource(services, companyId, id)
  await retireMatchers(services.db, companyId)

  const removed = await withMatcher(services, companyId, async (db, matcher) => {
    const collector = await db
      .deleteFrom('collectors')
      .where('company_id', '=', companyId)
      .where('id', '=', id)
      .returning('id')
      .executeTakeFirst()
    const { rows } = await sql<Place>`
      with withdrawn as (
        delete from contacts where company_id = ${companyId} and source_id = ${id}
        returning quarter, destination
      )
      select distinct quarter, destination from withdrawn order by destination, quarter
    `.execute(db)
    if (rows.length > 0) {
      await recountThreats(db, companyId)
      // Another list may hold the same indicators.
      await matchSightings(db, companyId, rows, matcher, services)
    }
    await withdrawMailMatches(db, companyId, id, matcher.withoutSample)
    await withdrawFindings(db, companyId, id)
    return collector !== undefined
  })

  services.live.publish(companyId, ['collectors', 'spambox', ...FINDING_TOPICS])
  return removed
}
