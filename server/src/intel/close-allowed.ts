import { sql, type Selectable } from 'kysely'
import type { Database, Tables } from '../database/tables.ts'
import { closeAdversaries } from '../incidents/states.ts'
import { allowListFrom } from './allow-list.ts'
import type { Matcher } from './indicator.ts'

type Entry = Selectable<Tables['allowed_entries']>

/** Closes the incidents whose adversary, or whose every destination, a new entry completes covering. */
export async function closeAllowed(db: Database, entry: Entry): Promise<number> {
  const { company_id: companyId } = entry
  const entries = await db
    .selectFrom('allowed_entries')
    .where('company_id', '=', companyId)
    .select(['kind', 'value'])
    .execute()
  const [whole, added] = [allowListFrom(entries), allowListFrom([entry])]
  const unclosed = db
    .selectFrom('incidents')
    .where('company_id', '=', companyId)
    .where('state', '<>', 'closed')
    // Sign-ins are reported whatever is allowed, so an entry settles nothing about them.
    .where(sql<boolean>`'Unusual Login' <> all(threat_types)`)
    .select('adversary')
  const incidents = await db
    .selectFrom('findings')
    .where('company_id', '=', companyId)
    .where('adversary', 'in', unclosed)
    .select('adversary')
    .select(({ fn }) =>
      fn.agg<string[]>('array_agg', ['destination']).distinct().as('destinations'),
    )
    .groupBy('adversary')
    .execute()

  const covered = incidents.filter(
    ({ adversary, destinations }) =>
      adversary === entry.value ||
      covers(added, adversary) ||
      (destinations.some((name) => covers(added, name)) &&
        destinations.every((name) => covers(whole, name))),
  )
  return closeAdversaries(
    db,
    companyId,
    covered.map(({ adversary }) => adversary),
    {
      actor: entry.created_by,
      reason: `Allow-list: ${entry.value}`,
      at: entry.created_at,
    },
  )
}

function covers(list: Matcher, destination: string): boolean {
  return list.match({ destination }) !== undefined
}
