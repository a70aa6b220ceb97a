import { sql, type RawBuilder } from 'kysely'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { readSnapshot, type EventReader } from '../../traffic/events/read.ts'
import { eventOfRow, type EventRow, type StoredEvent } from '../../traffic/events/schema.ts'
import { takeSnapshot, type EventScope, type Snapshot } from '../../traffic/events/snapshot.ts'
import { QUARTER, quarterOf } from '../../traffic/store/quarters.ts'

const EVENTS_A_PAGE = 1000
const MOST_NAMED_DOMAINS = 100

export const QUARTER_OF_EVENT = sql`floor(time / ${sql.lit(QUARTER)})::int`

export interface Past extends EventReader {
  /** A batch's contact with a greater id is of an event that is not among these. */
  lastContactId: number
}

/** All that one collector saw of a client and a destination in one quarter hour. */
export interface EventGroup {
  collectorId: string
  client: string
  destination: string
  quarter: number
  /** Earliest first. */
  events: StoredEvent[]
}

/** Reads the events that could be contacts, as they stood between two batches. */
export async function withPast<Result>(
  services: Services,
  companyId: number,
  scope: EventScope,
  work: (past: Past) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let lastContactId = 0
  const take = (): Promise<Snapshot> =>
    withCompanyLock(services.bulkDb, companyId, async (db) => {
      const newest = db.selectFrom('contacts').select('id').orderBy('id', 'desc').limit(1)
      lastContactId = (await newest.executeTakeFirst())?.id ?? 0
      return takeSnapshot(db, scope)
    })
  const read = (reader: EventReader): Promise<Result> => work({ ...reader, lastContactId })
  return readSnapshot(services, forCompany(services.bulkDb, companyId), take, scope, read, signal)
}

/** A condition: `domain` is one of this table's. A few are named, so that row groups are skipped. */
export async function hasDomainIn(
  connection: Connection,
  table: RawBuilder<unknown>,
): Promise<RawBuilder<boolean>> {
  const first = await connection.query(sql<{ domain: string }>`
    select domain from ${table} limit ${sql.lit(MOST_NAMED_DOMAINS + 1)}
  `)
  if (first.length === 0) return sql`false`
  return first.length > MOST_NAMED_DOMAINS
    ? sql`domain in (select domain from ${table})`
    : sql`domain in (${sql.join(first.map(({ domain }) => sql.lit(domain)))})`
}

/** The events of a relation of (domain, destination, quarter), in pages of whole groups. */
export async function* readGroups(
  past: EventReader,
  wanted: RawBuilder<unknown>,
): AsyncGenerator<EventGroup[]> {
  await past.query(sql`create or replace temp table wanted as select distinct * from ${wanted}`)
  const inDomains = await hasDomainIn(past, sql`(select distinct domain from wanted)`)
  const chunks = past.stream(sql<EventRow>`
    select seen.* from (
      select * from ${past.events} where ${inDomains} and (not inbound or inbound_inferred)
    ) as seen
    semi join wanted on wanted.destination = seen.destination and quarter = ${QUARTER_OF_EVENT}
    order by destination, ${QUARTER_OF_EVENT}, collector_id, client, time
  `)
  let page: EventGroup[] = []
  let size = 0
  for await (const rows of chunks) {
    for (const event of rows.map(eventOfRow)) {
      const { collectorId, client, destination } = event
      const group = { collectorId, client, destination, quarter: quarterOf(event.time) }
      const last = page.at(-1)
      if (last && keyOfGroup(last) === keyOfGroup(group)) {
        last.events.push(event)
      } else {
        if (size >= EVENTS_A_PAGE) {
          yield page
          ;[page, size] = [[], 0]
        }
        page.push({ ...group, events: [event] })
      }
      size++
    }
  }
  if (page.length > 0) yield page
}

export function keyOfGroup(group: Omit<EventGroup, 'events'>): string {
  return `${group.destination} ${group.quarter} ${group.collectorId} ${group.client}`
}
