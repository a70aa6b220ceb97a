import { sql } from 'kysely'
import { CONTACT_TYPES } from '../../../../src/contract/rules/threats.ts'
import { isOfThreat } from '../../incidents/store/allowed.ts'
import { contactsToDestination } from '../../incidents/store/lookup-keys.ts'
import { allowListOf, readAllowListVersion } from '../../intel/indicators/stored-allow-list.ts'
import { cutByWeight } from '../../platform/database/steps.ts'
import { quarterOf } from '../../traffic/store/quarters.ts'
import type { Search } from './search.ts'

const ROWS_PER_STEP = 50

/** Without a client and its site, it is that of all clients. Times are in milliseconds. */
export interface Traffic {
  client: string | null
  site_id: string | null
  destination: string
  first: number
  last: number
}

/** For each, the types of its contacts in the quarter hours that it spans, unless since allowed. */
export async function findThreatTypes(
  { services, db }: Search,
  traffic: Traffic[],
): Promise<string[][]> {
  const types: string[][] = []
  for (const step of cutByWeight(traffic, ROWS_PER_STEP, () => 1)) {
    const ofClient = step[0]?.client
      ? sql`client = shown.client and collector_id in (
          select id from ${db.table('collectors')} where site_id = shown.site
        )`
      : sql`true`
    const { rows } = await sql<{ types: string[] }>`
      select array(
        select type from unnest(${[...CONTACT_TYPES]}::text[]) as type where exists (
          select from ${contactsToDestination(db, sql`shown.destination`, sql`type`)}
            and ${ofClient} and quarter between shown.first and shown.last and ${isOfThreat(db)}
          offset 0
        ) order by 1
      ) as types
      from unnest(
        ${step.map(({ client }) => client)}::inet[], ${step.map(({ site_id }) => site_id)}::uuid[],
        ${step.map(({ destination }) => destination)}::text[],
        ${step.map(({ first }) => quarterOf(first))}::int[], ${step.map(({ last }) => quarterOf(last))}::int[]
      ) with ordinality as shown (client, site, destination, first, last, position)
      order by position
    `.execute(db)
    types.push(...rows.map((row) => row.types))
  }
  const version = await readAllowListVersion(db)
  const allowed = await allowListOf(db, services, version)
  return traffic.map(({ destination }, index) =>
    allowed?.match({ destination }) ? [] : (types[index] ?? []),
  )
}
