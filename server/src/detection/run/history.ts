import { sql } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { relationOf } from '../../platform/duckdb/json-relation.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withEvents, type EventReader } from '../../traffic/events/read.ts'
import { domainOf } from '../../traffic/events/schema.ts'
import type { History } from '../signals/detector.ts'
import type { Scope } from './scope.ts'

export const LOOK_BACK = 30 * DAY

/** What the 30 days before a time hold of these destinations. */
export async function readHistory(
  services: Services,
  { companyId, collectorIds, watchedSince }: Scope,
  before: number,
  destinations: string[],
  stopping?: AbortSignal,
): Promise<Map<string, History>> {
  if (destinations.length === 0 || watchedSince >= before) return new Map()
  const db = forCompany(services.bulkDb, companyId)
  const scope = { from: before - LOOK_BACK, to: before, collectorIds }
  return withEvents(services, db, scope, (reader) => queryHistory(reader, destinations), stopping)
}

/** The same, in all of a reader's events. A name stands for those under it too. */
export async function queryHistory(
  reader: Omit<EventReader, 'withEnds'>,
  destinations: string[],
): Promise<Map<string, History>> {
  const hosts = [...new Set(destinations)].map((host) => ({ host, domain: domainOf(host) }))
  const asked = await relationOf(reader, hosts, { host: 'varchar', domain: 'varchar' })
  const rows = await reader.query(sql<History & { host: string }>`
    with asked as (select * from ${asked})
    select host, min(time) as "firstSeen", count(distinct client)::int as machines from (
      select host, time, client from ${reader.events} join asked using (domain)
      where not inbound and ends_with('.' || destination, '.' || host)
      union all
      select host, time, client from ${reader.events} join asked on host = destination_address
      where not inbound
    ) group by host
  `)
  return new Map(rows.map(({ host, ...history }) => [host, history]))
}
