import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import { meets } from '../../tenancy/access/levels.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { INHERITANCES } from './inheritance.ts'
import { SPREAD_POLICY, type PolicyChange } from './jobs.ts'

const ONLY_MANAGERS = msg(
  'Your customers inherit these feeds and lists, so only a customer manager can change them.',
)

/** The customers that inherit this company's policy. */
export async function heirsOf(db: CompanyDb): Promise<number[]> {
  const { rows } = await sql<{ company_id: number }>`
    select company_id from ${INHERITANCES} where provider_id = ${db.companyId}
  `.execute(db)
  return rows.map((row) => row.company_id)
}

export async function hasHeirs(db: CompanyDb): Promise<boolean> {
  return (await heirsOf(db)).length > 0
}

/** A provider's plain admin has no rights at its customers, and must gain none through its lists. */
export async function checkMayChangeLists({ db, caller, company }: SignedIn): Promise<void> {
  if (meets('manager', caller, company) || !(await hasHeirs(db))) return
  throw new Refusal(403, 'manager_required', ONLY_MANAGERS)
}

/** Queues what a change of the company's lists means for its customers' past, if it has any. */
export async function passOn(
  db: CompanyDb,
  services: Services,
  change: Omit<PolicyChange, 'providerId'>,
): Promise<void> {
  if (!(await hasHeirs(db))) return
  const { companyId } = db
  await services
    .use(jobQueue)
    .enqueue(db, SPREAD_POLICY, { ...change, providerId: companyId }, { companyId })
}

/** Has the company's pages and gateways, and its customers', read its lists again. After the commit. */
export async function announceLists(db: CompanyDb, { live }: Services): Promise<void> {
  for (const id of [db.companyId, ...(await heirsOf(db))]) live.publish(id, ['intel'])
}
