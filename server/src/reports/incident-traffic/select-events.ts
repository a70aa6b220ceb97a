import { sql, type RawBuilder } from 'kysely'
import type { Selection } from '../../detection/signals/signal.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'
import { isUnderDomain, type EventReader } from '../../traffic/events/read.ts'

const IS_DNS = sql`coalesce(source in ('dns-queries', 'dns-packets'), false)`

/** The events that a finding rests on, in DuckDB. They have `is_dns` beside an event's columns. */
export interface Selected extends Connection {
  events: RawBuilder<unknown>
}

/** A connection that is logged by address belongs to the name that was resolved to it. */
function reaches({ events }: EventReader, isNamed: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`(${isNamed} or destination in (
    select unnest(list_append(answers, destination_address)) from ${events} where ${isNamed}
  ))`
}

export async function selectEvents(
  reader: EventReader,
  isOfMachine: RawBuilder<boolean>,
  { isDns, targets, domain, ports, protocols }: Selection,
): Promise<Selected> {
  const conditions = [
    isOfMachine,
    isDns !== undefined && sql`${IS_DNS} = ${isDns}`,
    targets && reaches(reader, sql`destination in (select unnest(${targets}))`),
    domain && reaches(reader, isUnderDomain(domain)),
    ports && sql`destination_port in (select unnest(${ports})::integer)`,
    protocols && sql`protocol in (select unnest(${protocols}))`,
  ].filter(Boolean)
  await reader.query(sql`
    create or replace temp table selected as
    select *, ${IS_DNS} as is_dns from ${await reader.withEnds()}
    where ${sql.join(conditions, sql` and `)}
  `)
  return { ...reader, events: sql`selected` }
}
