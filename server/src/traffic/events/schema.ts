import { sql, type RawBuilder } from 'kysely'
import type { NetworkEvent } from '../../parsing/events/event.ts'
import { readJson } from '../../platform/duckdb/json-relation.ts'

/** An event with a count stands for that many, from `time` until `lastTime`. */
export interface CountedEvent extends NetworkEvent {
  count?: number
  lastTime?: number
}

export interface StoredEvent extends CountedEvent {
  collectorId: string
  count: number
}

type Field = Exclude<keyof CountedEvent, 'time' | 'count' | 'lastTime'>

/** A segment has each of these as a column, in snake case. Stored: see docs/storage.md. */
const FIELDS: Record<Field, string> = {
  source: 'varchar',
  client: 'varchar',
  clientName: 'varchar',
  clientMac: 'varchar',
  user: 'varchar',
  destination: 'varchar',
  destinationAddress: 'varchar',
  destinationPort: 'integer',
  protocol: 'varchar',
  queryType: 'varchar',
  responseCode: 'varchar',
  answers: 'varchar[]',
  action: 'varchar',
  outcome: 'varchar',
  url: 'varchar',
  method: 'varchar',
  status: 'integer',
  bytes: 'bigint',
  bytesSent: 'bigint',
  bytesReceived: 'bigint',
  duration: 'double',
  inbound: 'boolean',
  inboundInferred: 'boolean',
}

const TYPES = new Map(Object.entries(FIELDS))

const COLUMNS = Object.keys(FIELDS).map((field): [field: string, column: string] => [
  field,
  field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
])

/** The value of the column `domain`, by which segments are sorted: a name's last two labels. */
export function domainOf(destination: string): string {
  return /:|\d$/.test(destination) ? destination : destination.split('.').slice(-2).join('.')
}

/** The same, in DuckDB. */
export const domainOfColumn = (host: RawBuilder<unknown>): RawBuilder<string> => sql`case
  when ${host}[-1] between '0' and '9' or contains(${host}, ':') then ${host}
  else concat_ws('.', nullif(split_part(${host}, '.', -2), ''), split_part(${host}, '.', -1))
end`

export const timestampOf = (milliseconds: RawBuilder<unknown> | number): RawBuilder<unknown> =>
  sql`make_timestamp_ms(floor(${milliseconds}::double)::bigint)::timestamp_ms`

/** DuckDB's type for each key of an event. A number too large for its column becomes null. */
const JSON_TYPES = Object.fromEntries(
  Object.entries({ ...FIELDS, time: 'double', count: 'integer', lastTime: 'double' }).map(
    ([field, type]) => [field, /^(integer|bigint)$/.test(type) ? 'double' : type],
  ),
)

const FIELD_COLUMNS = sql.raw(
  COLUMNS.map(([field, column]) =>
    TYPES.get(field) === JSON_TYPES[field]
      ? `"${field}" as "${column}"`
      : `try_cast("${field}" as ${TYPES.get(field)}) as "${column}"`,
  ).join(),
)

/** A select that gives a file with a JSON array of a collector's events the columns of a segment. */
export function selectFromJson(file: string, collectorId: string): RawBuilder<unknown> {
  return selectFrom(readJson([file], JSON_TYPES), sql`${collectorId}::varchar`)
}

/** The same for several files, each whose name ends in its collector's UUID and `.json`. */
export function selectFromJsonFiles(files: string[]): RawBuilder<unknown> {
  return selectFrom(readJson(files, JSON_TYPES), sql`filename[-41:-6]`)
}

/** A select with the columns of a segment, and no rows. */
export const NO_EVENTS = selectFrom(
  sql`(select ${sql.join(
    Object.entries(JSON_TYPES).map(([key, type]) => sql`null::${sql.raw(type)} as ${sql.id(key)}`),
  )} where false)`,
  sql`''`,
)

function selectFrom(
  events: RawBuilder<unknown>,
  collectorId: RawBuilder<unknown>,
): RawBuilder<unknown> {
  return sql`
    select ${timestampOf(sql.ref('time'))} as time, ${collectorId} as collector_id,
      ${domainOfColumn(sql.ref('destination'))} as domain,
      ${FIELD_COLUMNS},
      coalesce("count", 1)::integer as "count", ${timestampOf(sql.id('lastTime'))} as last_time
    from ${events}
  `
}

/** A row with every column, as `select *` gives it from a reader's `events`. */
export type EventRow = Record<string, unknown>

export function eventOfRow(row: EventRow): StoredEvent {
  const event: EventRow = { time: row.time, collectorId: row.collector_id, count: row.count }
  if (row.last_time !== row.time) event.lastTime = row.last_time
  for (const [field, column] of COLUMNS) {
    const value = row[column]
    if (value !== null && value !== undefined) event[field] = value
  }
  return event as unknown as StoredEvent
}
