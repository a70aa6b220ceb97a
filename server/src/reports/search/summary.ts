import { sql } from 'kysely'
import type { SearchRow } from '../../../../src/contract/api/search.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { findOwnMachines } from '../../incidents/read/own-machines.ts'
import type { Reader } from '../../incidents/read/reader.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'
import { readNames } from './names.ts'
import { withMatches, type Search } from './search.ts'
import { findThreatTypes, type Traffic } from './threat-types.ts'

interface Pair extends Traffic {
  machine_id: string | null
  clients: number
  events: number
}

interface PageWindow {
  limit: number
  offset: number
}

async function sumPairs(
  search: Search,
  byMachine: boolean,
  { limit, offset }: PageWindow,
): Promise<{ count: number; pairs: Pair[] }> {
  const holders = await readHolders(search.db, search.question)
  return withMatches(search, search.question, async (connection, matches) => {
    const ofMachines = sql`
      select machine_id, site_id, client, destination, 1 as clients,
        sum("count") as events, min(time) as first, max(last_time) as last
      from ${await withMachines(connection, holders, matches)} group by all
    `
    const ofAll = sql`
      select null as machine_id, null as site_id, null::varchar as client, destination,
        count(distinct coalesce(machine_id, client)) as clients,
        sum(events) as events, min(first) as first, max(last) as last
      from (${ofMachines}) group by destination
    `
    await connection.query(sql`create temporary table pairs as ${byMachine ? ofMachines : ofAll}`)
    const [total] = await connection.query(
      sql<{ count: number }>`select count(*) as count from pairs`,
    )
    const pairs = await connection.query(sql<Pair>`
      select * from pairs
      order by last desc, destination, length(client), client, site_id, machine_id
      limit ${sql.lit(limit)} offset ${sql.lit(offset)}
    `)
    return { count: total?.count ?? 0, pairs }
  })
}

/** A page of the matching traffic, summed by machine and destination, or by destination alone. */
export async function readSummary(
  search: Search,
  reader: Reader,
  window: PageWindow,
): Promise<{ count: number; rows: SearchRow[] }> {
  const { count, pairs } = await sumPairs(search, reader.seesEndpoints, window)
  const names = await readNames(
    search.db,
    pairs.map(({ machine_id }) => machine_id),
  )
  const types = await findThreatTypes(search, pairs)
  const seen = pairs.map(({ destination, last }) => ({ destination, time: last }))
  const withheld = await findOwnMachines(reader, reader.seesEndpoints ? [] : seen)
  const unnamed = {
    destination: reader.translate(msg('One of your machines')),
    destination_withheld: true,
  }
  const rows = pairs.map(({ site_id, first, last, ...pair }, index) => ({
    ...pair,
    client_name: names.machines.get(pair.machine_id ?? '') ?? null,
    site_name: names.sites.get(site_id ?? '') ?? null,
    first_at: new Date(first).toISOString(),
    last_at: new Date(last).toISOString(),
    threat_types: types[index] ?? [],
    ...(withheld.has(pair.destination) && unnamed),
  }))
  return { count, rows }
}
