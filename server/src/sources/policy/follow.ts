import { sql } from 'kysely'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import {
  hasData,
  INHERITANCES,
  INHERITED_ENTRIES,
  ITS_EXCEPTIONS,
} from '../../intel/indicators/inheritance.ts'
import { MATCH_PAST, SPREAD_POLICY, type PolicyChange } from '../../intel/indicators/jobs.ts'
import type { Allowed } from '../../intel/indicators/stored-allow-list.ts'
import { advanceEpoch } from '../../pipeline/batch/with-matcher.ts'
import { withdrawMatches } from '../../pipeline/erasure/remove.ts'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { PREPARED } from '../../platform/database/prepared.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { markArrivalsUnjudged } from '../../traffic/store/unjudged.ts'
import { closeAllowed, restoreDisallowed } from '../indicators/close-allowed.ts'

const CHANGES_A_STEP = 100

/** Undefined if the provider allows nothing. A deleted one may have allowed anything, at any time. */
async function firstAllowedAt(db: CompanyDb, providerId: number): Promise<number | undefined> {
  const { rows } = await sql<{ first: Date | null }>`
    select (
      select min(created_at) from ${tableAcrossCompanies('allowed_entries')}
      where company_id = companies.id
    ) as first from companies where id = ${providerId}
  `.execute(db)
  return rows[0] ? rows[0].first?.getTime() : 0
}

/** Does at a customer what the same change of its own lists would. Hold the company's lock. */
export async function applyChange(
  db: CompanyDb,
  services: Services,
  { providerId, update, allowed, disallowed, allowedAt }: PolicyChange,
  actor: string | undefined,
): Promise<void> {
  const { companyId } = db
  // A batch that is waiting for the lock would otherwise reopen what is closed here.
  await advanceEpoch(db)
  if (allowed) {
    const { rows } = await sql<Allowed & { provider: string }>`
      select kind, value, name as provider
      from ${INHERITED_ENTRIES} join companies on companies.id = provider_id
      where ${db.owns('inherited')} and provider_id = ${providerId}
        and ${allowed === 'all' ? sql`true` : sql`inherited.id = ${allowed}`}
    `.execute(db)
    const [first] = rows
    if (first) {
      const named = rows.length === 1 ? first.value : first.provider
      await closeAllowed(db, services, rows, { actor, named, at: services.clock.now() })
    }
  }
  if (disallowed) {
    await restoreDisallowed(db, services, actor)
    // The detectors have passed over it since it was added.
    const since = allowedAt ?? (await firstAllowedAt(db, providerId))
    if (since !== undefined) await markArrivalsUnjudged(db, new Date(since))
  }
  if (disallowed || update) {
    await services.use(jobQueue).enqueue(db, MATCH_PAST, { companyId, update }, { companyId })
  }
}

export const followJob: JobKind<PolicyChange & { companyId: number }> = {
  name: 'follow-policy',
  concurrency: 1,
  timeoutMs: HOUR,
  maxAttempts: Infinity,

  async run({ companyId, ...change }, { services, signal }) {
    const provider = await services.db
      .selectFrom('companies')
      .select('name')
      .where('id', '=', change.providerId)
      .executeTakeFirst()
    await withCompanyLock(services.bulkDb, companyId, (db) =>
      applyChange(db, services, change, provider?.name),
    )
    if (change.withdrawn) await withdrawMatches(services, companyId, change.withdrawn, signal)
    services.live.publish(companyId, ['intel', 'spambox', ...FINDING_TOPICS])
  },
}

/** Makes a job for each customer, so that the provider's own call does not wait for them. */
export const spreadJob: JobKind<PolicyChange> = {
  ...SPREAD_POLICY,
  concurrency: 1,
  timeoutMs: HOUR,
  maxAttempts: Infinity,

  async run(change, { services, signal }) {
    const { providerId, update } = change
    const { db } = services
    const { rows } = await sql<{ companyId: number }>`
      select company_id as "companyId" from ${INHERITANCES}
      where provider_id = ${providerId} and ${hasData(sql`inheritances.company_id`)}
        and not exists (select from ${ITS_EXCEPTIONS} and source_id = ${update?.sourceId ?? null})
    `.execute(db)
    const queue = services.use(jobQueue)
    for (const { companyId } of rows) {
      signal.throwIfAborted()
      if (update) await queue.enqueue(db, MATCH_PAST, { companyId, update }, { companyId })
      else await queue.enqueue(db, followJob, { ...change, companyId }, { companyId })
    }
  },
}

/** Turns what the triggers have noted into jobs, whose payloads only the server can seal. */
export async function queueInheritanceChanges(services: Services): Promise<void> {
  const noted = acrossCompanies(services.db)
    .selectFrom('inheritance_changes')
    .select('company_id')
    .limit(sql.lit(1))
    .modifyEnd(PREPARED)
  while (await noted.executeTakeFirst()) {
    await services.db.transaction().execute(async (db) => {
      const changes = await acrossCompanies(db)
        .deleteFrom('inheritance_changes')
        .where('company_id', 'in', (query) =>
          query.selectFrom('inheritance_changes').select('company_id').limit(CHANGES_A_STEP),
        )
        .returningAll()
        .execute()
      for (const { company_id: companyId, provider_id: providerId } of changes) {
        const change = { companyId, providerId, allowed: 'all', disallowed: true } as const
        await services.use(jobQueue).enqueue(db, followJob, change, { companyId })
      }
    })
  }
}
