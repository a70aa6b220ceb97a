import { sql } from 'kysely'
import * as api from '../../../../src/contract/api/provider-applications.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Call } from '../../platform/http/call.ts'
import { notFound, Refusal } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { isCompany } from '../companies/reference.ts'
import { changeMember } from '../members/roles.ts'
import type { UserRow } from '../sessions/tables.ts'

const MOST_LISTED = 200
/** Each mails the operator. */
const APPLICATION_LIMIT: Rule = {
  name: 'application',
  minutes: 1440,
  perAccount: 5,
  perAddress: 50,
}

type Applicant = UserRow & { company_name: string; note: string; applied_at: Date }

async function standingOf(db: CompanyDb): Promise<api.ProviderStanding> {
  const managers = db.selectFrom('users').where('role', '=', 'customer_manager')
  if ((await countRows(managers)) > 0) return 'approved'
  const row = await db.selectFrom('provider_applications').select('declined').executeTakeFirst()
  return row ? (row.declined ? 'declined' : 'pending') : 'none'
}

/** One whose sender is no longer an admin has lapsed. */
function pendingApplicants(db: Database, named?: string): Promise<Applicant[]> {
  return acrossCompanies(db)
    .selectFrom('provider_applications as application')
    .innerJoin('users', 'users.id', 'application.user_id')
    .innerJoin('companies', 'companies.id', 'application.company_id')
    .selectAll('users')
    .select(['companies.name as company_name', 'note', 'application.created_at as applied_at'])
    .where('declined', '=', false)
    .where('users.role', '=', 'admin')
    .where(named === undefined ? sql<boolean>`true` : isCompany(named))
    .orderBy('application.created_at')
    .limit(MOST_LISTED)
    .execute()
}

async function findApplicant(db: Database, named: string): Promise<Applicant> {
  const [applicant] = await pendingApplicants(db, named)
  if (!applicant) throw notFound()
  return applicant
}

async function tell(
  services: Services,
  { email, language, company_id }: UserRow,
  subject: Message,
  paragraph: Message,
): Promise<void> {
  const { brand, send } = services.use(mailer)
  const url = `${services.settings.publicUrl}/settings/provider`
  const action = { label: msg('Open {brand}', { brand }), url }
  await send(services.db, { to: email, language, subject, paragraphs: [paragraph], action })
  services.live.publish(company_id, ['company', 'users'])
}

async function approve(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  companyId: number,
  userId: number,
): Promise<void> {
  const { services } = call
  await changeMember(forCompany(services.db, companyId), userId, async (db, { email, role }) => {
    if (role !== 'admin') throw notFound()
    await db.deleteFrom('provider_applications').execute()
    await db
      .updateTable('users')
      .set({ role: 'customer_manager', show_tutorial: false })
      .where('id', '=', userId)
      .execute()
    const source = { services: { ...services, db }, company: { id: companyId }, actor: 'operator' }
    await audit(source, 'provider_approved', { email })
  })
  services.live.publish(companyId, ['company', 'users'])
}

const apply = route(api.applyAsProvider, { access: 'owner' }, async (call) => {
  const { services, db, company, caller } = call
  const status = await standingOf(db)
  if (status === 'approved') {
    const reason = msg('Your company is a provider already. Ask its customer manager for a role')
    throw new Refusal(409, 'already_provider', reason)
  }
  if (caller.isOperator) {
    await approve(call, company.id, caller.userId)
    return { status: 'approved' as const }
  }
  const operator = await acrossCompanies(services.db)
    .selectFrom('operator_account')
    .innerJoin('users', 'users.id', 'operator_account.user_id')
    .selectAll('users')
    .executeTakeFirst()
  if (!operator) {
    const reason = msg(
      'This server has no operator account to approve it. Ask whoever runs the server to name one with “sonde make-operator”',
    )
    throw new Refusal(409, 'no_operator', reason)
  }
  await limit(call, APPLICATION_LIMIT, company.id)
  const note = call.body.note?.trim() ?? ''
  const columns = {
    user_id: caller.userId,
    note,
    declined: false,
    created_at: services.clock.now(),
  }
  await db
    .insertInto('provider_applications')
    .values({ company_id: company.id, ...columns })
    .onConflict((conflict) => conflict.column('company_id').doUpdateSet(columns))
    .execute()
  await audit(call, 'provider_applied')
  await tell(
    services,
    operator,
    msg('{company} asks to become a provider', { company: company.name }),
    msg('{email} asks to supervise other companies on your server.', { email: caller.label }),
  )
  services.live.publish(company.id, ['company'])
  return { status: 'pending' as const }
})

export const applicationRoutes: Route[] = [
  route(api.getProviderApplication, { access: 'staff' }, async ({ db }) => ({
    status: await standingOf(db),
  })),

  apply,

  route(api.withdrawProviderApplication, { access: 'owner' }, async ({ services, db, company }) => {
    await db.deleteFrom('provider_applications').execute()
    services.live.publish(company.id, ['company'])
  }),

  route(api.listProviderApplications, { access: 'operator' }, async ({ services }) => {
    const applicants = await pendingApplicants(services.db)
    const applications = applicants.map(
      ({ company_id, company_name, email, note, applied_at }) => ({
        ...{ company_id, company_name, email, note },
        created_at: applied_at.toISOString(),
      }),
    )
    return { applications }
  }),

  route(api.approveProvider, { access: 'operator' }, async (call) => {
    const applicant = await findApplicant(call.services.db, call.params.applicant)
    const { company_name: company, email } = applicant
    await approve(call, applicant.company_id, applicant.id)
    await audit(call, 'provider_approved', { provider: company, email })
    await tell(
      call.services,
      applicant,
      msg('{company} is now a provider', { company }),
      msg('You can now add customers, and show their data in your own pages.'),
    )
  }),

  route(api.declineProvider, { access: 'operator' }, async (call) => {
    const applicant = await findApplicant(call.services.db, call.params.applicant)
    const { company_name: company, email } = applicant
    await forCompany(call.services.db, applicant.company_id)
      .updateTable('provider_applications')
      .set({ declined: true })
      .execute()
    await audit(call, 'provider_declined', { provider: company, email })
    await tell(
      call.services,
      applicant,
      msg('{company} was not made a provider', { company }),
      msg('The operator declined your request. Your account works as before.'),
    )
  }),
]
