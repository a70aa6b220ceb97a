import * as api from '../../../../src/contract/api/departures.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { lockHolders, setHolder } from '../offboarding/holders.ts'
import { findCustomer } from '../providers/directory.ts'
import {
  awaitingConsentOf,
  findHandovers,
  offeredBy,
  offeredTo,
  presentHandover,
} from './handovers.ts'
import { obstacleToDeletion } from './obstacles.ts'
import { mailStaff } from './staff.ts'

const PROVIDER = { access: 'manager', scope: 'customers:write' } as const
/** Each causes mail. Counted by the company to be deleted. */
const SCHEDULING_LIMIT: Rule = { name: 'deletion', minutes: 60, perAccount: 20, perAddress: 2000 }

type Target = Pick<CompanyRow, 'id' | 'name' | 'time_zone'>

function present<Row extends { due_at: Date }>(row: Row): Omit<Row, 'due_at'> & { due_at: string } {
  return { ...row, due_at: row.due_at.toISOString() }
}

async function readDeletion(db: CompanyDb): Promise<api.Deletion | null> {
  const row = await db
    .selectFrom('company_deletions')
    .select(['requested_by', 'due_at'])
    .executeTakeFirst()
  return row ? present(row) : null
}

/** Makes a change under the company's lock, and tells both it and the caller's own company. */
async function change<Result>(
  call: Call & SignedIn,
  target: Target,
  work: (db: CompanyDb, record: (action: string) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const { services } = call
  const companies = new Set([target.id, call.company.id])
  const result = await forCompany(services.db, target.id).inTransaction(async (db) => {
    // The asker's lock first, since its offboarding holds that while it cancels deletions.
    await lockHolders(forCompany(db, call.company.id))
    await lockHolders(db)
    return work(db, async (action) => {
      for (const id of companies) {
        await audit({ ...call, services: { ...services, db }, company: { id } }, action, {
          name: target.name,
        })
      }
    })
  })
  for (const id of companies) services.live.publish(id, ['company'])
  return result
}

/** Asking again keeps the first date. */
async function schedule(
  call: Call<string, unknown, { name: string }> & SignedIn,
  target: Target,
): Promise<api.Deletion> {
  const { services, company, caller, body } = call
  const isOwn = target.id === company.id
  const provider_id = isOwn ? null : company.id
  checkFields({
    name: body.name.trim() === target.name ? null : msg('This is not the company’s name'),
  })
  await limit(call, SCHEDULING_LIMIT, target.id)
  return change(call, target, async (db, record) => {
    const obstacle = await obstacleToDeletion(db, provider_id)
    if (obstacle) throw obstacle
    // An admin's own request does not rest on a provider's, which lapses now that there is an admin.
    if (isOwn)
      await db
        .deleteFrom('company_deletions')
        .where('provider_id', 'is not', null)
        .where('begun', '=', false)
        .execute()
    const earlier = await readDeletion(db)
    if (earlier) return earlier
    const row = {
      requested_by: caller.label,
      due_at: new Date(services.clock.now().getTime() + api.GRACE_DAYS * DAY),
    }
    await db
      .insertInto('company_deletions')
      .values({ company_id: target.id, provider_id, ...row })
      .execute()
    await setHolder(db, call, isOwn ? 'deletion' : 'customer_deletion', target.id)
    await record('deletion_scheduled')
    await mailStaff(services, forCompany(db, company.id), (language) => {
      const date = row.due_at.toLocaleDateString(language, {
        dateStyle: 'long',
        timeZone: company.time_zone,
      })
      const path = isOwn ? '/settings/company' : '/customers'
      return {
        subject: msg('{company} will be deleted on {date}', { company: target.name, date }),
        paragraphs: [
          msg(
            '{email} asked for this. Until then you can export its data, or cancel the deletion.',
            { email: caller.label },
          ),
        ],
        action: { label: msg('Review the request'), url: services.settings.publicUrl + path },
      }
    })
    return present(row)
  })
}

/** A provider can cancel only what it asked for itself. */
function cancel(call: Call & SignedIn, target: Target): Promise<void> {
  return change(call, target, async (db, record) => {
    await db
      .deleteFrom('company_deletions')
      .where('begun', '=', false)
      .$if(target.id !== call.company.id, (query) =>
        query.where('provider_id', '=', call.company.id),
      )
      .returning('company_id')
      .executeTakeFirstOrThrow(notFound)
    await record('deletion_cancelled')
  })
}

async function customerOf({
  services,
  company,
  params,
}: Call<':customer'> & SignedIn): Promise<Target> {
  const customer = await findCustomer(services.db, company.id, params)
  if (!customer) throw notFound()
  return customer
}

export const deletionRoutes: Route[] = [
  route(
    api.listDepartures,
    { access: 'manager', scope: 'customers:read' },
    async ({ services, company }) => {
      const deletions = await acrossCompanies(services.db)
        .selectFrom('company_deletions')
        .innerJoin('companies', 'companies.id', 'company_deletions.company_id')
        .select(['id as customer_id', 'name as customer_name', 'requested_by', 'due_at'])
        .where('provider_id', '=', company.id)
        .where('begun', '=', false)
        .orderBy('due_at')
        .limit(api.MOST_DEPARTURES)
        .execute()
      return {
        offered: (await findHandovers(services, offeredBy(company.id))).map(presentHandover),
        received: (await findHandovers(services, offeredTo(company.id))).map(presentHandover),
        deletions: deletions.map(present),
      }
    },
  ),

  route(api.scheduleCustomerDeletion, PROVIDER, async (call) =>
    schedule(call, await customerOf(call)),
  ),

  route(api.cancelCustomerDeletion, PROVIDER, async (call) => cancel(call, await customerOf(call))),

  route(api.getCompanyDeparture, { access: 'staff' }, async ({ services, db, company }) => ({
    deletion: await readDeletion(db),
    handovers: (await findHandovers(services, awaitingConsentOf(company.id))).map(presentHandover),
  })),

  route(api.scheduleCompanyDeletion, { access: 'owner' }, (call) => schedule(call, call.company)),

  route(api.cancelCompanyDeletion, { access: 'staff' }, (call) => cancel(call, call.company)),
]
