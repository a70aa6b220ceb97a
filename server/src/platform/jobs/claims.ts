import { sql } from 'kysely'
import { acrossCompanies } from '../database/across-companies.ts'
import { PREPARED } from '../database/prepared.ts'
import type { Services } from '../services/services.ts'
import type { JobKind } from './kind.ts'
import type { JobRow } from './tables.ts'

/** Beyond an attempt's time-out, to allow for a busy database and for clocks that differ. */
const CLAIM_MARGIN_MS = 60_000

/** The jobs that belong to no company count as those of one. */
export const NO_COMPANY = 0

/** Takes the oldest due jobs. No other process gets them until the attempt's time is well past. */
export async function claimJobs(
  { db, clock }: Services,
  kind: JobKind<unknown>,
  count: number,
  exceptCompanies: number[] = [],
): Promise<JobRow[]> {
  const now = clock.now()
  // Most polls find nothing, and the claim is dear to plan.
  const isAnyDue = await acrossCompanies(db)
    .selectFrom('jobs')
    .select('id')
    .where('kind', '=', kind.name)
    .where('due_at', '<=', now)
    .orderBy('due_at')
    .limit(sql.lit(1))
    .modifyEnd(PREPARED)
    .executeTakeFirst()
  if (!isAnyDue) return []
  return acrossCompanies(db)
    .with(
      (table) => table('due').materialized(),
      (query) =>
        query
          .selectFrom('jobs')
          .select('id')
          .where('kind', '=', kind.name)
          .where('due_at', '<=', now)
          .$if(exceptCompanies.length > 0, (due) =>
            due.where(
              sql<number>`coalesce(company_id, ${sql.lit(NO_COMPANY)})`,
              'not in',
              exceptCompanies,
            ),
          )
          .orderBy('due_at')
          .orderBy('position')
          .limit(count)
          .forUpdate()
          .skipLocked(),
    )
    .updateTable('jobs')
    .set((column) => ({
      attempts: column('attempts', '+', 1),
      due_at: new Date(now.getTime() + kind.timeoutMs + CLAIM_MARGIN_MS),
    }))
    .where('id', 'in', (query) => query.selectFrom('due').select('id'))
    .returningAll()
    .execute()
}

/** Does nothing if another process has taken the job over. */
export async function postponeJob(
  { db, clock }: Services,
  job: JobRow,
  delayMs: number,
  attempts = job.attempts,
): Promise<void> {
  await acrossCompanies(db)
    .updateTable('jobs')
    .set({ attempts, due_at: new Date(clock.now().getTime() + delayMs) })
    .where('id', '=', job.id)
    .where('attempts', '=', job.attempts)
    .execute()
}

export async function removeJob({ db }: Services, job: JobRow): Promise<void> {
  await acrossCompanies(db).deleteFrom('jobs').where('id', '=', job.id).execute()
}
