import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import type { Database } from '../database/tables.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import { jobQueue } from '../jobs/queue.ts'
import type { Services } from '../services.ts'
import type { Indicator } from './indicator.ts'
import { pastJob } from './past-job.ts'
import { checkRoomFor } from './room.ts'
import { insertIndicators, setSize } from './sources.ts'
import { announceChange } from './subscriptions.ts'

/**
 * Gives a source new contents. The old ones match until the new are whole, and stay if those fail
 * or are empty. What is new is then matched against each subscriber's past, by a job.
 */
export async function replaceSource(
  services: Services,
  sourceId: string,
  batches: AsyncIterable<Indicator[]> | Iterable<Indicator[]>,
): Promise<{ indicators: number; added: number }> {
  const { db, clock } = services
  const copyId = randomUUID()
  await db
    .insertInto('indicator_sources')
    .values({ id: copyId, name: '', replaces: sourceId, created_at: clock.now() })
    .execute()
  try {
    let indicators = 0
    for await (const batch of batches) {
      indicators += await insertIndicators(db, copyId, batch)
      await checkRoomFor(services, sourceId, indicators)
    }
    if (indicators === 0) throw new UnreadableFile(msg('The file holds no indicators.'))

    const { added, companyIds } = await db.transaction().execute(async (transaction) => {
      const added = await adoptCopy(transaction, sourceId, copyId, clock.now())
      await setSize(transaction, sourceId, indicators)
      const companyIds = await usersOf(transaction, sourceId)
      const update = { sourceId, version: copyId }
      for (const companyId of added > 0 ? companyIds : []) {
        await services
          .use(jobQueue)
          .enqueue(transaction, pastJob, { companyId, update }, { companyId })
      }
      return { added, companyIds }
    })
    for (const companyId of companyIds) announceChange(services, companyId)
    return { indicators, added }
  } finally {
    await db.deleteFrom('indicator_sources').where('id', '=', copyId).execute()
  }
}

/** Writes only the differences, and counts the indicators that did not match before. */
async function adoptCopy(
  db: Database,
  sourceId: string,
  copyId: string,
  now: Date,
): Promise<number> {
  await db
    .selectFrom('indicator_sources')
    .where('id', '=', sourceId)
    .select('id')
    .forNoKeyUpdate()
    .execute()
  // Unlike a join, "except" is quick even while the planner knows nothing of the new rows.
  const { rows } = await sql<{ added: number }>`
    with dropped as (
      delete from indicators where ctid = any(array(
        select (select ctid from indicators where (source_id, value, kind) = (${sourceId}, gone.value, gone.kind))
        from (
          select value, kind from indicators where source_id = ${sourceId}
          except select value, kind from indicators where source_id = ${copyId}
        ) as gone
      )) returning 1
    ), written as (
      insert into indicators as stored (source_id, added_in, value, kind, threat, expires_at)
      select ${sourceId}::uuid, ${copyId}::uuid, * from (
        select value, kind, threat, expires_at from indicators where source_id = ${copyId}
        except select value, kind, threat, expires_at from indicators where source_id = ${sourceId}
      ) as changed
      on conflict (source_id, value, kind) do update set
        threat = excluded.threat,
        expires_at = excluded.expires_at,
        added_in = case when stored.expires_at <= ${now} then excluded.added_in else stored.added_in end
      returning added_in
    ), renewed as (
      update indicator_sources set version = ${copyId}
      where id = ${sourceId} and (exists (select from dropped) or exists (select from written))
    )
    select count(*)::int as added from written where added_in = ${copyId}
  `.execute(db)
  return rows[0]?.added ?? 0
}

async function usersOf(db: Database, sourceId: string): Promise<number[]> {
  const { rows } = await sql<{ company_id: number }>`
    select company_id from source_subscriptions where source_id = ${sourceId}
    union select company_id from indicator_sources where id = ${sourceId} and company_id is not null
  `.execute(db)
  return rows.map((row) => row.company_id)
}
