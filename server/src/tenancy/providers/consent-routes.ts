import { previewProviderOffboarding } from '../../../../src/contract/api/offboarding.ts'
import {
  acceptSupervision,
  declineSupervision,
  endSupervision,
  getSupervision,
  type ReceivedRequest,
} from '../../../../src/contract/api/supervision.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { notFound } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { route, type Route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { isCompany } from '../companies/reference.ts'
import { previewOffboarding } from '../offboarding/affected.ts'
import { checkCustomerLimit } from './limits.ts'
import { removeSupervision } from './remove-supervision.ts'
import { auditBoth } from './audit-both.ts'

type OpenRequest = ReceivedRequest & { provider_id: number }

/** Those addressed to any of the company's admins by a provider that it does not have yet. */
async function openRequests(services: Services, companyId: number): Promise<OpenRequest[]> {
  const db = acrossCompanies(services.db)
  const supervisors = db
    .selectFrom('supervisions')
    .select('manager_company_id')
    .where('company_id', '=', companyId)
  const rows = await db
    .selectFrom('supervision_requests as request')
    .innerJoin('users', 'users.email', 'request.email')
    .innerJoin('companies as provider', 'provider.id', 'request.company_id')
    .select(['request.id', 'requested_by', 'expires_at'])
    .select(['provider.id as provider_id', 'provider.name as provider_name'])
    .where('users.company_id', '=', companyId)
    .where('users.role', '=', 'admin')
    .where('provider.id', '<>', companyId)
    .where('provider.id', 'not in', supervisors)
    .where('declined', '=', false)
    .where('expires_at', '>', services.clock.now())
    .orderBy('request.id')
    .execute()
  return rows.map((row) => ({ ...row, expires_at: row.expires_at.toISOString() }))
}

/** The request's provider, and the ids of all its requests to this company: one answer settles them. */
async function findRequest(
  services: Services,
  companyId: number,
  requestId: number,
): Promise<{ provider: { id: number; name: string }; ids: number[] }> {
  const open = await openRequests(services, companyId)
  const request = open.find(({ id }) => id === requestId)
  if (!request) throw notFound()
  const provider = { id: request.provider_id, name: request.provider_name }
  const ids = open.filter((other) => other.provider_id === provider.id).map(({ id }) => id)
  return { provider, ids }
}

function findProvider(db: CompanyDb, named: string): Promise<{ id: number; name: string }> {
  return db
    .selectFrom('supervisions')
    .innerJoin('companies', 'companies.id', 'supervisions.manager_company_id')
    .select(['companies.id', 'companies.name'])
    .where(isCompany(named))
    .executeTakeFirstOrThrow(notFound)
}

export const consentRoutes: Route[] = [
  route(getSupervision, { access: 'owner' }, async ({ services, db, company }) => {
    const rows = await db
      .selectFrom('supervisions')
      .innerJoin('companies', 'companies.id', 'supervisions.manager_company_id')
      .select(['companies.id', 'companies.name', 'supervisions.created_at as since'])
      .orderBy('since')
      .execute()
    return {
      supervisors: rows.map((row) => ({ ...row, since: row.since.toISOString() })),
      requests: await openRequests(services, company.id),
    }
  }),

  route(acceptSupervision, { access: 'owner' }, async (call) => {
    const { services, company, params } = call
    const { provider, ids } = await findRequest(services, company.id, params.id)
    await call.db.inTransaction(async (db) => {
      // Nothing is left if it was withdrawn or accepted meanwhile.
      await acrossCompanies(db)
        .deleteFrom('supervision_requests')
        .where('id', 'in', ids)
        .returning('id')
        .executeTakeFirstOrThrow(notFound)
      await checkCustomerLimit(db, provider.id)
      await db
        .insertInto('supervisions')
        .values({
          company_id: company.id,
          manager_company_id: provider.id,
          created_at: services.clock.now(),
        })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
      const source = { ...call, services: { ...services, db } }
      await auditBoth(source, 'supervision_accepted', { provider, customer: company })
    })
    for (const { id } of [provider, company]) services.live.publish(id, ['company'])
  }),

  route(declineSupervision, { access: 'owner' }, async (call) => {
    const { services, company, params } = call
    const { provider, ids } = await findRequest(services, company.id, params.id)
    await acrossCompanies(services.db)
      .updateTable('supervision_requests')
      .set({ declined: true })
      .where('id', 'in', ids)
      .execute()
    await audit(call, 'supervision_declined', { provider: provider.name })
    services.live.publish(company.id, ['company'])
  }),

  route(previewProviderOffboarding, { access: 'owner' }, async ({ services, db, params }) => {
    const { id } = await findProvider(db, params.provider)
    return { items: await previewOffboarding(services, db, { provider_id: id }) }
  }),

  route(endSupervision, { access: 'owner' }, async (call) => {
    const provider = await findProvider(call.db, call.params.provider)
    await removeSupervision(call, { provider, customer: call.company })
  }),
]
