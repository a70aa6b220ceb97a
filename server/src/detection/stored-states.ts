import { sql } from 'kysely'
import { DAY } from '../../../src/core/rules/wall-clock.ts'
import type { Database } from '../database/tables.ts'
import type { Origin } from '../ingest/store-traffic.ts'
import type { States } from './streams.ts'

const KEPT_FOR = 8 * DAY
const MAX_STATES_PER_COLLECTOR = 500_000

export async function loadStates(db: Database, origin: Origin, ids: string[]): Promise<States> {
  const { rows } = await sql<{ stream: string; state: string }>`
    select stream, state from detector_states
    where company_id = ${origin.companyId} and collector_id = ${origin.collectorId}
      and stream = any (array(select json_array_elements_text(${JSON.stringify(ids)}::json)))
  `.execute(db)
  return new Map(rows.map((row) => [row.stream, row.state]))
}

export async function saveStates(
  db: Database,
  origin: Origin,
  states: States,
  now: Date,
): Promise<void> {
  if (states.size === 0) return
  const rows = JSON.stringify([...states].map(([stream, state]) => ({ stream, state })))
  await sql`
    insert into detector_states (company_id, collector_id, stream, state, written_at)
    select ${origin.companyId}::int, ${origin.collectorId}::uuid, stream, state, ${now}::timestamptz
    from json_to_recordset(${rows}::json) as changed (stream text, state text)
    on conflict (company_id, collector_id, stream)
    do update set state = excluded.state, written_at = excluded.written_at
  `.execute(db)
}

/** Age is by the server's clock, so an upload of old logs keeps its state while it is read. */
export async function pruneStates(
  db: Database,
  now: Date,
  limit = MAX_STATES_PER_COLLECTOR,
): Promise<void> {
  // Rows that a batch is writing are skipped: waiting for them could deadlock with it.
  await sql`
    delete from detector_states where (company_id, collector_id, stream) in (
      select company_id, collector_id, stream from detector_states
      where (company_id, collector_id, stream, written_at) in (
        select company_id, collector_id, stream, written_at from (
          select company_id, collector_id, stream, written_at,
            row_number() over (partition by collector_id order by written_at desc) as place
          from detector_states
        ) as ranked
        where place > ${limit} or written_at < ${new Date(now.getTime() - KEPT_FOR)}
      )
      for update skip locked
    )
  `.execute(db)
}
