import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'
import { fileList } from '../../platform/duckdb/json-relation.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { locationOf } from './files/location.ts'
import { segmentFiles } from './files/segment-files.ts'
import { NO_EVENTS, selectFromJsonFiles } from './schema.ts'
import { PAGE_BYTES, writeWaitingFiles, type WaitingBatch } from './waiting-files.ts'

/** Which of a company's events. Times are milliseconds since the epoch, and `to` is exclusive. */
export interface EventScope {
  from?: number
  to?: number
  collectorIds?: readonly string[]
}

/** The segments and waiting batches of one moment, in which each event is exactly once. */
export interface Snapshot {
  paths: string[]
  batches: WaitingBatch[]
}

/** A condition on `segments` and `waiting_batches`: those that may hold an event in the scope. */
export function overlaps({ from, to, collectorIds }: EventScope): RawBuilder<boolean> {
  return sql`${sql.join(
    [
      from === undefined ? sql`true` : sql`last_at >= ${new Date(from)}`,
      to === undefined ? sql`true` : sql`first_at < ${new Date(to)}`,
      collectorIds ? sql`collector_id = any(${collectorIds}::uuid[])` : sql`true`,
    ],
    sql` and `,
  )}`
}

/** A part of a snapshot has been compacted or removed since. */
export class Outdated extends Error {}

/**
 * One statement, so that a compaction beside it can neither hide nor double an event. Only the
 * first page of waiting batches comes with its events: those that compaction takes first.
 */
export async function takeSnapshot(db: CompanyDb, scope: EventScope): Promise<Snapshot> {
  const { rows } = await sql<WaitingBatch & { path: string | null }>`
    select path, null::bigint as id, collector_id, bytes, null::text as events
    from ${db.table('segments')} where ${overlaps(scope)}
    union all
    select null, id, collector_id, octet_length(events), case
      when sum(octet_length(events)) over (order by first_at, id) <= ${PAGE_BYTES} then events
    end
    from ${db.table('waiting_batches')} where ${overlaps(scope)}
  `.execute(db)
  return {
    paths: rows.flatMap(({ path }) => path ?? []),
    batches: rows.filter(({ path }) => path === null),
  }
}

/** A relation in DuckDB, with the columns of a segment. It may throw `Outdated`. */
export async function relationOfSnapshot(
  services: Services,
  db: CompanyDb,
  connection: Connection,
  { paths, batches }: Snapshot,
): Promise<RawBuilder<unknown>> {
  const found = await services.use(segmentFiles).fetch(connection, paths)
  const gone = paths.filter((_, index) => !found[index])
  if (gone.length > 0) throw await explainAbsence(services, db, gone)
  const waiting = await writeWaitingFiles(db, connection, batches)
  if (!waiting) throw new Outdated()

  const selects = waiting.length > 0 ? [selectFromJsonFiles(waiting)] : []
  if (paths.length > 0) {
    const files = fileList(found.filter((file) => file !== undefined))
    selects.unshift(sql`select * from read_parquet(${files}, hive_partitioning = false)`)
  }
  return sql`(${selects.length > 0 ? sql.join(selects, sql` union all `) : NO_EVENTS})`
}

async function explainAbsence(
  { log, settings }: Services,
  db: CompanyDb,
  paths: string[],
): Promise<Error> {
  const { rows } = await sql<{ path: string }>`
    select path from ${db.table('segments')} where path = any(${paths}::text[]) order by path
  `.execute(db)
  if (!rows[0]) return new Outdated()
  const others = rows.length > 1 ? ` and ${rows.length - 1} more` : ''
  log.error(
    `Files of events are missing from ${locationOf(settings)}: ${rows[0].path}${others}. ` +
      'Put them back, restore a backup, or erase their collector.',
  )
  return new Refusal(
    500,
    'server_error',
    msg('A file of stored events is missing. Ask the operator to restore it'),
  )
}
