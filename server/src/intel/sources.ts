import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Services } from '../services.ts'
import type { Indicator } from './indicator.ts'

export interface NewSource {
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
  services: Pick<Services, 'db' | 'clock'>,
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
    for await (const batch of batches) indicators += await insertIndicators(db, id, batch)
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

async function insertIndicators(db: Database, id: string, batch: Indicator[]): Promise<number> {
  const { numAffectedRows } = await sql`
    insert into indicators (source_id, value, kind, threat)
    select ${id}::uuid, value, kind, threat
    from json_to_recordset(${JSON.stringify(batch)}::json) as (value text, kind text, threat text)
    on conflict do nothing
  `.execute(db)
  return Number(numAffectedRows ?? 0)
}
