import { sql, type RawBuilder } from 'kysely'
import type { Database } from '../database/tables.ts'
import { QUARTERS_A_DAY } from '../ingest/quarters.ts'

const A_DAY = sql.lit(QUARTERS_A_DAY)

/** The `running` totals of a row that an upsert calls `stored`, with the new counts added. */
export const SUMMED_RUNNING = sql`array(
  select held + added
  from unnest(stored.running, excluded.running) with ordinality as pair (held, added, place)
  order by place
)`

/**
 * Adds a relation of (collector_id, client, series, quarter, events) to the labels' roll-up. A row
 * is for one exact set of labels, so an endpoint with two of those asked for still counts once.
 */
export async function addLabelCounts(
  db: Database,
  companyId: number,
  counts: RawBuilder<unknown>,
): Promise<void> {
  await sql`
    with counted as not materialized (
      select * from ${counts} as given
      where exists (select from labels where company_id = ${companyId})
    ), endpoints as materialized (
      select collector_id, client, array_agg(id order by id) as labels
      from (select distinct collector_id, client from counted) as seen
      join labels on company_id = ${companyId}
        and (client <<= any(ranges) or collector_id = any(collector_ids))
      group by collector_id, client
    ), days as (
      select quarter / ${A_DAY} as day, collector_id, series, labels,
        jsonb_object_agg(quarter % ${A_DAY}, events) as counts
      from (
        select quarter, collector_id, series, labels, sum(events) as events
        from counted join endpoints using (collector_id, client) group by 1, 2, 3, 4
      ) as quarters
      group by 1, 2, 3, 4
    )
    insert into label_counts as stored
      (company_id, day, collector_id, series, labels, labels_hash, running)
    select ${companyId}::int, day, collector_id, series, labels, sha256(array_send(labels)), array(
      select sum(coalesce((counts -> place::text)::int, 0)) over (order by place)
      from generate_series(0, ${A_DAY} - 1) as place order by place
    )
    from days
    on conflict (company_id, day, collector_id, series, labels_hash)
      do update set running = ${SUMMED_RUNNING}
  `.execute(db)
}

/** Counts the threat series afresh from the contacts. Hold the company's lock. */
export async function recountLabelledThreats(db: Database, companyId: number): Promise<void> {
  await sql`delete from label_counts where company_id = ${companyId} and series <> 'All'`.execute(
    db,
  )
  const contacts = sql`(
    select collector_id, client, threat_type as series, quarter, events
    from contacts where company_id = ${companyId}
  )`
  await addLabelCounts(db, companyId, contacts)
}

/** Counts every series afresh, as labels apply to the past too. Hold the company's lock. */
export async function recountLabels(db: Database, companyId: number): Promise<void> {
  await sql`delete from label_counts where company_id = ${companyId} and series = 'All'`.execute(db)
  const traffic = sql`(
    select collector_id, client, 'All' as series, quarter, events
    from client_counts where company_id = ${companyId}
  )`
  await addLabelCounts(db, companyId, traffic)
  await recountLabelledThreats(db, companyId)
}
