import { sql, type Selectable } from 'kysely'
import type { AllowedEntry } from '../../../../src/contract/api/intel.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { announceLists, checkMayChangeLists, passOn } from '../../intel/indicators/sharing.ts'
import { advanceEpoch } from '../../pipeline/batch/with-matcher.ts'
import { pastJob } from '../../pipeline/past/past-job.ts'
import { contains } from '../../platform/database/contains.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { UUID } from '../../platform/database/uuid.ts'
import type { Call } from '../../platform/http/call.ts'
import type { PageQuery } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { markArrivalsUnjudged } from '../../traffic/store/unjudged.ts'
import { closeAllowed, restoreDisallowed } from './close-allowed.ts'
import { readEnteredValue } from './entered-value.ts'

const MAX_ENTRIES = 10_000

function present(row: Selectable<Tables['allowed_entries']>): AllowedEntry {
  const { id, value, kind, note, created_by, created_at } = row
  return { id, value, kind, note, created_by, created_at: created_at.toISOString() }
}

async function checkCanAdd(db: CompanyDb, value: string): Promise<void> {
  const { count, isListed } = await db
    .selectFrom('allowed_entries')
    .select(sql<number>`count(*)::int`.as('count'))
    .select(sql<boolean | null>`bool_or(value = ${value})`.as('isListed'))
    .executeTakeFirstOrThrow()
  checkFields({
    value: isListed ? msg('{value} is already on the allow-list', { value }) : null,
    base:
      count >= MAX_ENTRIES
        ? msg('The allow-list is full: it holds {count} entries', { count })
        : null,
  })
}

type AdminCall = Pick<Call, 'services' | 'ip'> & SignedIn

export function readAllowList(
  db: CompanyDb,
  query: PageQuery & { search?: string },
): Promise<[Pagination, AllowedEntry[]]> {
  const entries = db
    .selectFrom('allowed_entries')
    .where(contains(['value', 'note'], query.search))
    .selectAll()
    .orderBy('position', 'desc')
  return readPage(entries, query, present)
}

export async function allow(
  call: AdminCall,
  entry: { value: string; note?: string },
): Promise<{ entry: AllowedEntry; closed_incidents: number }> {
  const { services, company, caller } = call
  await checkMayChangeLists(call)
  const entered = readEnteredValue(entry.value)
  const reply = await withCompanyLock(call.db, company.id, async (db) => {
    await checkCanAdd(db, entered.value)
    const row = await db
      .insertInto('allowed_entries')
      .values({
        company_id: db.companyId,
        ...entered,
        note: entry.note?.trim() ?? '',
        created_by: caller.label,
        created_at: services.clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    // A batch that is waiting for the lock would otherwise reopen what is closed here.
    await advanceEpoch(db)
    await audit({ ...call, services: { ...services, db } }, 'allow_list_added', { name: row.value })
    await passOn(db, services, { allowed: row.id })
    const closing = { actor: row.created_by, named: row.value, at: row.created_at }
    return {
      entry: present(row),
      closed_incidents: await closeAllowed(db, services, [row], closing),
    }
  })
  await announceLists(call.db, services)
  services.live.publish(company.id, ['incidents', 'notifications'])
  return reply
}

export async function disallow(call: AdminCall, id: string): Promise<void> {
  const { services } = call
  const { companyId } = call.db
  await checkMayChangeLists(call)
  if (!UUID.test(id)) throw notFound()
  await withCompanyLock(call.db, companyId, async (db) => {
    const { value, created_at } = await db
      .deleteFrom('allowed_entries')
      .where('id', '=', id)
      .returning(['value', 'created_at'])
      .executeTakeFirstOrThrow(notFound)
    await audit({ ...call, services: { ...services, db } }, 'allow_list_removed', { name: value })
    await passOn(db, services, { disallowed: true, allowedAt: created_at.getTime() })
    await restoreDisallowed(db, services, call.caller.label)
    // The detectors have passed over it since it was added.
    await markArrivalsUnjudged(db, created_at)
    await services.use(jobQueue).enqueue(db, pastJob, { companyId }, { companyId })
  })
  await announceLists(call.db, services)
  services.live.publish(companyId, ['incidents', 'notifications'])
}
