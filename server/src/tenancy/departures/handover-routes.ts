import { sql } from 'kysely'
import * as api from '../../../../src/contract/api/departures.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound, Refusal } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { lockHolders, setHolder } from '../offboarding/holders.ts'
import { auditBoth } from '../providers/audit-both.ts'
import { findCustomer } from '../providers/directory.ts'
import { spendQuota } from '../providers/limits.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import {
  awaitingConsentOf,
  completeHandover,
  findHandover,
  offeredBy,
  offeredTo,
  removeHandover,
  type HandoverRow,
} from './handovers.ts'
import { hasStaff, mailStaff } from './staff.ts'

const LIFETIME_MS = 14 * DAY
const PROVIDER = { access: 'manager', scope: 'customers:write' } as const

function announce({ services, company }: Call & SignedIn, handover: HandoverRow): void {
  const { customer_id, provider_id, successor_id } = handover
  for (const id of new Set([company.id, customer_id, provider_id, successor_id])) {
    if (id !== null) services.live.publish(id, ['company'])
  }
}

async function mailOffer(
  { services, company }: Call & SignedIn,
  email: string,
  customer: string,
): Promise<void> {
  const manager = await findUserByEmail(services.db, email)
  if (manager?.role !== 'customer_manager' || manager.company_id === company.id) return
  const names = { provider: company.name, customer }
  await services.use(mailer).send(services.db, {
    to: email,
    companyId: null,
    language: manager.language,
    subject: msg('{provider} offers to hand {customer} over to you', names),
    paragraphs: [msg('Nothing changes unless you accept. The offer lasts 14 days.')],
    action: { label: msg('Review the request'), url: `${services.settings.publicUrl}/customers` },
  })
  services.live.publish(manager.company_id, ['company'])
}

async function askAdmins(
  call: Call & SignedIn,
  db: CompanyDb,
  handover: HandoverRow,
): Promise<void> {
  const { services, company } = call
  await db
    .updateTable('handovers')
    .set({
      successor_id: company.id,
      expires_at: new Date(services.clock.now().getTime() + LIFETIME_MS),
    })
    .where('id', '=', handover.id)
    .where('successor_id', 'is', null)
    .returning('id')
    .executeTakeFirstOrThrow(notFound)
  const customer = { id: handover.customer_id, name: handover.customer_name }
  await auditBoth({ ...call, services: { ...services, db } }, 'handover_accepted', {
    provider: company,
    customer,
  })
  const names = { provider: handover.provider_name, successor: company.name }
  await mailStaff(services, db, () => ({
    subject: msg('{provider} asks to hand your company over to {successor}', names),
    paragraphs: [
      msg(
        'If you agree, {successor} can see and manage your company’s data, and {provider} no longer can.',
        names,
      ),
    ],
    action: {
      label: msg('Review the request'),
      url: `${services.settings.publicUrl}/settings/company`,
    },
  }))
}

async function cancel(call: Call & SignedIn, handover: HandoverRow): Promise<void> {
  const { services } = call
  const provider = { id: handover.provider_id, name: handover.provider_name }
  const customer = { id: handover.customer_id, name: handover.customer_name }
  await forCompany(services.db, customer.id).inTransaction(async (db) => {
    await removeHandover(db, handover.id)
    await auditBoth({ ...call, services: { ...services, db } }, 'handover_cancelled', {
      provider,
      customer,
    })
  })
  announce(call, handover)
}

export const handoverRoutes: Route[] = [
  route(api.offerHandover, { ...PROVIDER, status: 202 }, async (call) => {
    const { services, company: provider, params, body } = call
    checkFields({ email: validateEmail(body.email) })
    const email = normalizeEmail(body.email)
    const own = await call.db
      .selectFrom('users')
      .select('id')
      .where('email', '=', email)
      .executeTakeFirst()
    checkFields({ email: own && msg('This address belongs to your own company') })
    await spendQuota(call, 'requests', provider.id)
    const customer = await findCustomer(services.db, provider.id, params)
    if (!customer) throw notFound()
    await forCompany(services.db, customer.id).inTransaction(async (db) => {
      // The provider's lock first, since its offboarding holds that while it cancels offers.
      await lockHolders(forCompany(db, provider.id))
      await lockHolders(db)
      if (!(await findCustomer(db.unscoped, provider.id, params))) throw notFound()
      await db.deleteFrom('handovers').where('provider_id', '=', provider.id).execute()
      const expires_at = new Date(services.clock.now().getTime() + LIFETIME_MS)
      const { id } = await db
        .insertInto('handovers')
        .values({ company_id: customer.id, provider_id: provider.id, email, expires_at })
        .returning('id')
        .executeTakeFirstOrThrow()
      await setHolder(db, call, 'handover', id)
      const source = { ...call, services: { ...services, db } }
      await auditBoth(source, 'handover_offered', { provider, customer }, { email })
    })
    services.live.publish(provider.id, ['company'])
    // Not awaited: the time that it takes would tell whether the address is a manager's.
    mailOffer(call, email, customer.name).catch((cause) =>
      services.log.error('A handover was not mailed', cause),
    )
  }),

  route(api.acceptHandover, PROVIDER, async (call) => {
    const { services, company, params } = call
    const handover = await findHandover(services, params.id, offeredTo(company.id))
    const db = forCompany(services.db, handover.customer_id)
    if (await hasStaff(db)) {
      if (handover.successor_id === null) {
        await db.inTransaction((transaction) => askAdmins(call, transaction, handover))
      }
      announce(call, handover)
      return { completed: false }
    }
    await completeHandover(call, handover, company, async (transaction) => {
      if (!(await hasStaff(transaction))) return
      throw new Refusal(
        409,
        'has_admin',
        msg('This company now has an admin. Accept again to ask them'),
      )
    })
    return { completed: true }
  }),

  route(api.cancelHandover, PROVIDER, async (call) => {
    const { id } = call.company
    const isParty = sql<boolean>`${offeredBy(id)} or ${offeredTo(id)}`
    await cancel(call, await findHandover(call.services, call.params.id, isParty))
  }),

  route(api.approveHandover, { access: 'staff' }, async (call) => {
    const handover = await findHandover(
      call.services,
      call.params.id,
      awaitingConsentOf(call.company.id),
    )
    const { successor_id: id, successor_name: name } = handover
    if (id === null || name === null) throw notFound()
    await completeHandover(call, handover, { id, name })
  }),

  route(api.refuseHandover, { access: 'staff' }, async (call) =>
    cancel(
      call,
      await findHandover(call.services, call.params.id, awaitingConsentOf(call.company.id)),
    ),
  ),
]
