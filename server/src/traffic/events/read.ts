import { sql, type RawBuilder } from 'kysely'
import { Outage } from '../../platform/database/outage.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { joinEnds, withoutEnds } from './ends.ts'
import { eventEngine } from './engine.ts'
import { domainOf, timestampOf } from './schema.ts'
import {
  Outdated,
  relationOfSnapshot,
  takeSnapshot,
  type EventScope,
  type Snapshot,
} from './snapshot.ts'

const MOST_TRIES = 20

export interface EventReader extends Connection {
  /**
   * The scope's events, as a relation for DuckDB with a segment's columns. `time` and `last_time`
   * are in milliseconds and never null, and `inbound` is never null. Add up `count`, not rows.
   */
  events: RawBuilder<unknown>
  /** The same, with the outcomes, durations and bytes that came after their connections' events. */
  withEnds(): Promise<RawBuilder<unknown>>
}

/** A condition on a segment's own columns, which spares the row groups outside the period. */
export function inPeriod({ from, to }: EventScope): RawBuilder<boolean> {
  return sql`${from === undefined ? sql`true` : sql`time >= ${timestampOf(from)}`}
    and ${to === undefined ? sql`true` : sql`time < ${timestampOf(to)}`}`
}

/**
 * Reads a company's events as they stood at one moment. Of the database it uses only `db`, so it
 * can run inside a transaction, though a long query then holds that open.
 */
export function withEvents<Result>(
  services: Services,
  db: CompanyDb,
  scope: EventScope,
  work: (reader: EventReader) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return readSnapshot(services, db, () => takeSnapshot(db, scope), scope, work, signal)
}

/** The same, with the caller's own snapshot. It is taken again if a part goes before it is read. */
export async function readSnapshot<Result>(
  services: Services,
  db: CompanyDb,
  take: () => Promise<Snapshot>,
  scope: EventScope,
  work: (reader: EventReader) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const snapshot = await take()
    async function read(connection: Connection): Promise<Result> {
      const rows = sql`(
        select * replace (
          epoch_ms(time) as time, epoch_ms(coalesce(last_time, time)) as last_time,
          coalesce(inbound, false) as inbound
        )
        from ${await relationOfSnapshot(services, db, connection, snapshot)} as stored
        where ${inPeriod(scope)}
      )`
      return work({
        ...connection,
        events: withoutEnds(rows),
        withEnds: () => joinEnds(connection, rows),
      })
    }
    try {
      return await services.use(eventEngine).connect('read', read, signal)
    } catch (error) {
      // It comes before `work` begins, so nothing is done twice.
      if (!(error instanceof Outdated)) throw error
    }
  }
  throw new Outage('A backlog of events is being compacted faster than it can be read')
}

/** The same, for one query. */
export function queryEvents<Row>(
  services: Services,
  db: CompanyDb,
  scope: EventScope,
  query: (events: RawBuilder<unknown>) => RawBuilder<Row>,
): Promise<Row[]> {
  return withEvents(services, db, scope, (reader) => reader.query(query(reader.events)))
}

/** A condition on events: the destination is this name, or a name under it. */
export function isUnderDomain(name: string): RawBuilder<boolean> {
  const isSorted = name.includes('.') ? sql`domain = ${domainOf(name)}` : sql`true`
  return sql`(${isSorted} and (destination = ${name} or ends_with(destination, ${`.${name}`})))`
}
