import { randomUUID } from 'node:crypto'
import { sql, type RawBuilder } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Services } from '../services.ts'
import type { Indicator } from './indicator.ts'
import { checkRoomFor } from './room.ts'

interface NewSource {
  id?: string
  name: string
  /** The upload that brought the list. Deleting it deletes the list. */
  collectorId?: string
}

/**
 * Stores a company's own list and counts its distinct indicators. It is written batch by batch,
 * so that a slow upload holds no transaction open, and starts to match only once it is complete.
 */
export async function addIndicatorSource(
  services: Pick<Services, 'db' | 'clock' | 'settings'>,
  companyId: number,
  { id = randomUUID(), name, collectorId }: NewSource,
  batches: AsyncIterable<Indicator[]> | Iterable<Indicator[]>,
): Promise<{ id: string; indicators: number }> {
  const { db, clock } = services
  await db
    .insertInto('indicator_sources')
    .values({ id, name, company_id: companyId, collector_id: collectorId, created_at: clock.now() })
    .execute()
  try {
    let indicators = 0
    for await (const batch of batches) {
      indicators += await insertIndicators(db, id, batch)
      await checkRoomFor(services, id, indicators)
      // At once, so that lists that arrive together count against each other.
      await setSize(db, id, indicators)
    }
    await db
      .updateTable('indicator_sources')
      .set({ version: randomUUID() })
      .where('id', '=', id)
      .execute()
    return { id, indicators }
  } catch (error) {
    if (!db.isTransaction) await removeIndicatorSource(services, companyId, id)
    throw error
  }
}

export async function setSize(db: Database, id: string, size: number): Promise<void> {
  await db.updateTable('indicator_sources').set({ size }).where('id', '=', id).execute()
}

/** False if the company has no such source. */
export async function removeIndicatorSource(
  { db }: Pick<Services, 'db'>,
  companyId: number,
  id: string,
): Promise<boolean> {
  const { numDeletedRows } = await db
    .deleteFrom('indicator_sources')
    .where('company_id', '=', companyId)
    .where('id', '=', id)
    .executeTakeFirstOrThrow()
  return numDeletedRows > 0
}

/** Gives how many were new. Of an indicator's repeats, the latest expiry holds. */
export async function insertIndicators(
  db: Database,
  id: string,
  batch: Indicator[],
): Promise<number> {
  const { rows } = await sql<{ added: number }>`
    with written as (
      insert into indicators as stored (source_id, value, kind, threat, expires_at)
      select ${id}::uuid, value, kind, (array_agg(threat))[1],
        case when every(expires is not null) then to_timestamp(max(expires) / 1000) end
      from json_to_recordset(${JSON.stringify(batch)}::json)
        as (value text, kind text, threat text, expires float8)
      group by value, kind
      on conflict (source_id, value, kind) do update set expires_at = excluded.expires_at
      where stored.expires_at < coalesce(excluded.expires_at, 'infinity')
      returning xmax = 0 as is_new
    )
    select count(*)::int as added from written where is_new
  `.execute(db)
  return rows[0]?.added ?? 0
}

/** The sources that match for a company: its own, and the shared ones that it subscribes to. */
export function isSourceOf(companyId: number): RawBuilder<boolean> {
  return sql`(indicator_sources.company_id = ${companyId} or indicator_sources.id = any(array(
    select source_id from source_subscriptions where company_id = ${companyId}
  )))`
}

/** The sample's list is made up, so nothing is blocked by it and no mail is matched against it. */
export const IS_SAMPLE_SOURCE = sql<boolean>`exists (
  select from collectors
  where (collectors.company_id, collectors.id) = (indicator_sources.company_id, indicator_sources.collector_id)
    and collectors.kind = 'sample'
)`
