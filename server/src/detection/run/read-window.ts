import { sql, type RawBuilder } from 'kysely'
import { matcherFor } from '../../intel/indicators/matcher.ts'
import { currentReference } from '../../intel/reference/current.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withEvents, type EventReader } from '../../traffic/events/read.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'
import type { Period } from '../judge/windows.ts'
import type { Window } from '../signals/detector.ts'
import { loadTraffic } from '../signals/traffic.ts'
import { readHistory } from './history.ts'
import type { Scope } from './scope.ts'

/** What the detectors can work on within DuckDB's memory. */
const EVENTS_AT_ONCE = 1_000_000

/** Gives `work` a period's traffic, in one or more parts. */
export async function readWindow(
  services: Services,
  scope: Scope,
  { from, to }: Period,
  work: (window: Window) => Promise<void>,
  stopping?: AbortSignal,
): Promise<void> {
  const { companyId, collectorIds, watchedSince } = scope
  const db = forCompany(services.bulkDb, companyId)
  const matcher = await matcherFor(services, companyId)
  const holders = await readHolders(db, { from, to })
  const shared = await db
    .selectFrom('machines')
    .select('id')
    .where(sql<boolean>`coalesce(shared, shared_signs <> '{}')`)
    .execute()
  const context = {
    watchedSince,
    reference: await currentReference(services),
    sharedMachines: new Set(shared.map(({ id }) => id)),
    isAllowed: (destination: string) => matcher.isAllowed(destination),
    history: (destinations: string[]) => readHistory(services, scope, from, destinations, stopping),
  }

  async function read(reader: EventReader): Promise<void> {
    const events = await withMachines(reader, holders, await reader.withEnds())
    const size = await countOwn(reader, reader.events)
    await inParts(reader, events, size, (traffic) => work({ ...reader, ...context, traffic }))
  }
  await withEvents(services, db, { from, to, collectorIds }, read, stopping)
}

/** How many events are the machines' own. */
export async function countOwn(
  connection: Connection,
  events: RawBuilder<unknown>,
): Promise<number> {
  const [size] = await connection.query(sql<{ events: number }>`
    select count(*) as events from ${events} where not inbound
  `)
  return size?.events ?? 0
}

/**
 * Loads events that have their machines as `traffic`. Too many come in parts, each with all that
 * some of the machines did, so that a slow beacon is still seen whole.
 */
export async function inParts(
  connection: Connection,
  events: RawBuilder<unknown>,
  size: number,
  work: (traffic: RawBuilder<unknown>) => Promise<void>,
): Promise<void> {
  const parts = Math.ceil(size / EVENTS_AT_ONCE)
  for (let part = 0; part < parts; part++) {
    const isInPart =
      parts > 1 ? sql`hash(machine_id) % ${sql.lit(parts)} = ${sql.lit(part)}` : sql`true`
    await work(await loadTraffic(connection, sql`(select * from ${events} where ${isInPart})`))
  }
}
