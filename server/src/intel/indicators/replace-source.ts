import { randomUUID } from 'node:crypto'
import { sql, type RawBuilder, type UpdateQueryBuilder, type UpdateResult } from 'kysely'
import type { Indicator } from '../../parsing/indicators/indicator.ts'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database, Tables } from '../../platform/database/tables.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import { deleteSource } from './discard-source.ts'
import { fillSource, type SourceSize } from './fill-source.ts'
import { hasData, INHERITED_SOURCES } from './inheritance.ts'
import { MATCH_PAST, REMOVE_EXCEPTED_FINDINGS } from './jobs.ts'
import { checkQuota } from './quota.ts'
import { announceChange } from './subscriptions.ts'
import { preferIndexes, valueRanges } from './value-ranges.ts'

/** The source was removed meanwhile, or a later copy is replacing it. */
export class Superseded extends Error {}

interface Replacement {
  sourceId: string
  copyId: string
  /** What the source's version will be. One that was interrupted is carried on. */
  version: string
}

interface Changes {
  changed: number
  /** Those that may match traffic that did not match before. */
  added: number
  /** Exceptions that went, which may uncover any of the others. */
  uncovered: number
}

/** The source may be a shared one, which belongs to no company. */
function updateAnySource(
  db: Database,
  id: string,
): UpdateQueryBuilder<Tables, 'indicator_sources', 'indicator_sources', UpdateResult> {
  return acrossCompanies(db).updateTable('indicator_sources').where('id', '=', id)
}

/**
 * Gives a source new contents. The old ones match until the new are whole, and stay if those fail.
 * What is new is then matched against each subscriber's past, by a job.
 */
export async function replaceSource(
  services: Services,
  sourceId: string,
  batches: AsyncIterable<Indicator[]> | Iterable<Indicator[]>,
): Promise<{ indicators: number; added: number }> {
  const { db, clock } = services
  const copyId = randomUUID()
  const source = await updateAnySource(db, sourceId)
    .set({ latest_copy: copyId })
    .where('replaces', 'is', null)
    .returning(['version', 'next_version'])
    .executeTakeFirstOrThrow(() => new Superseded())
  await acrossCompanies(db)
    .insertInto('indicator_sources')
    .values({ id: copyId, name: '', replaces: sourceId, created_at: clock.now() })
    .execute()
  try {
    const size = await fillSource(db, copyId, batches, (grown) =>
      checkQuota(services, sourceId, grown),
    )
    const replacement = { sourceId, copyId, version: source.next_version ?? copyId }
    // Nobody knows what an interrupted replacement had changed.
    const total = {
      changed: source.version ? 0 : 1,
      added: 0,
      uncovered: source.next_version ? 1 : 0,
    }
    for await (const range of valueRanges(db, [sourceId, copyId])) {
      const changes = await whileLatest(db, replacement, (step) =>
        adopt(step, replacement, range, clock.now()),
      )
      total.changed += changes.changed
      total.added += changes.added
      total.uncovered += changes.uncovered
    }
    await finish(services, replacement, size, total)
    return { indicators: size.size, added: total.added }
  } finally {
    await deleteSource(db, copyId)
  }
}

/** A transaction that locks the source, so that the steps of two copies never interleave. */
function whileLatest<Result>(
  db: Database,
  { sourceId, copyId, version }: Replacement,
  work: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    await updateAnySource(transaction, sourceId)
      .set({ next_version: version })
      .where('latest_copy', '=', copyId)
      .returning('id')
      .executeTakeFirstOrThrow(() => new Superseded())
    return work(transaction)
  })
}

/** Writes only the differences. */
async function adopt(
  db: Database,
  { sourceId, copyId, version }: Replacement,
  range: RawBuilder<boolean>,
  now: Date,
): Promise<Changes> {
  await preferIndexes(db)
  const columns = sql`value, kind, threat, starts_at, expires_at, exception, ports, details`
  // Unlike a join, "except" is quick even while the planner knows nothing of the new rows.
  const { rows } = await sql<Changes>`
    with before as materialized (
      select ${columns} from indicators where source_id = ${sourceId} and ${range}
    ), after as materialized (
      select ${columns} from indicators where source_id = ${copyId} and ${range}
    ), dropped as (
      delete from indicators where ctid = any(array(
        select (select ctid from indicators where (source_id, value, kind) = (${sourceId}, gone.value, gone.kind))
        from (select value, kind from before except select value, kind from after) as gone
      )) returning 1
    ), written as (
      insert into indicators as stored (source_id, added_in, ${columns})
      select ${sourceId}::uuid, ${version}::uuid, * from (table after except table before) as changed
      on conflict (source_id, value, kind) do update set
        threat = excluded.threat,
        starts_at = excluded.starts_at,
        expires_at = excluded.expires_at,
        exception = excluded.exception,
        ports = excluded.ports,
        details = excluded.details,
        added_in = case
          when stored.expires_at < coalesce(excluded.expires_at, 'infinity') and stored.expires_at <= ${now}
            or stored.starts_at > coalesce(excluded.starts_at, '-infinity')
            or stored.ports is not null and (excluded.ports <@ stored.ports) is not true
          then excluded.added_in else stored.added_in
        end
      returning added_in, exception
    )
    select (select count(*) from dropped)::int + (select count(*) from written)::int as changed,
      (select count(*) from written where added_in = ${version} and exception = 0)::int as added,
      (select count(*) from (
        select ${columns} from before where exception <> 0 except table after
      ) as gone)::int as uncovered
  `.execute(db)
  return rows[0] ?? { changed: 0, added: 0, uncovered: 0 }
}

async function finish(
  services: Services,
  replacement: Replacement,
  size: SourceSize,
  { changed, added, uncovered }: Changes,
): Promise<void> {
  const { sourceId, version } = replacement
  const companyIds = await whileLatest(services.db, replacement, async (db) => {
    await updateAnySource(db, sourceId)
      .set({ ...size, next_version: null, ...(changed + uncovered > 0 && { version }) })
      .execute()
    const companies = await companiesUsingSource(db, sourceId)
    const update = uncovered > 0 || added >= size.size ? { sourceId } : { sourceId, version }
    for (const companyId of added + uncovered > 0 ? companies : []) {
      await services.use(jobQueue).enqueue(db, MATCH_PAST, { companyId, update }, { companyId })
    }
    const misread = await updateAnySource(db, sourceId)
      .set({ predates_exceptions: false })
      .where('predates_exceptions', '=', true)
      .returning('id')
      .executeTakeFirst()
    for (const companyId of misread ? companies : []) {
      await services
        .use(jobQueue)
        .enqueue(db, REMOVE_EXCEPTED_FINDINGS, { companyId, sourceId }, { companyId })
    }
    return companies
  })
  for (const companyId of companyIds) announceChange(services, companyId)
}

async function companiesUsingSource(db: Database, sourceId: string): Promise<number[]> {
  const { rows } = await sql<{ company_id: number }>`
    select company_id from ${tableAcrossCompanies('source_subscriptions')} where source_id = ${sourceId}
    union select company_id from ${tableAcrossCompanies('indicator_sources')}
    where id = ${sourceId} and company_id is not null
    union select company_id from ${INHERITED_SOURCES}
    where source_id = ${sourceId} and ${hasData(sql`inherited.company_id`)}
  `.execute(db)
  return rows.map((row) => row.company_id)
}
