import {
  listSentRequests,
  requestSupervision,
  withdrawRequest,
  type SentRequest,
} from '../../../../src/contract/api/customers.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Call } from '../../platform/http/call.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import type { UserRow } from '../sessions/tables.ts'
import { findCustomer } from './directory.ts'
import { spendQuota } from './limits.ts'

const LIFETIME_MS = 14 * 24 * 60 * 60_000

function present(row: { id: number; email: string; expires_at: Date }): SentRequest {
  return { id: row.id, email: row.email, expires_at: row.expires_at.toISOString() }
}

/** The admin behind an address, if the provider still needs their company's consent. */
async function findAddressee(
  db: Database,
  providerId: number,
  email: string,
): Promise<UserRow | undefined> {
  const user = await findUserByEmail(db, email)
  if (user?.role !== 'admin' || user.company_id === providerId) return undefined
  return (await findCustomer(db, providerId, { customer: user.company_id })) ? undefined : user
}

async function notify(call: Call & SignedIn, email: string): Promise<void> {
  const { services, company, caller } = call
  const admin = await findAddressee(services.db, company.id, email)
  if (!admin) return
  const provider = company.name
  await services.use(mailer).send(services.db, {
    to: admin.email,
    // Not under the brand of a provider that the company has already.
    companyId: null,
    language: admin.language,
    subject: msg('{provider} asks to supervise your company', { provider }),
    paragraphs: [
      msg(
        '{email} asks you to let {provider} see your company’s data and manage its collectors. They have no access unless you accept.',
        { email: caller.label, provider },
      ),
    ],
    action: {
      label: msg('Review the request'),
      url: `${services.settings.publicUrl}/settings/company`,
    },
  })
  services.live.publish(admin.company_id, ['company'])
}

export const requestRoutes: Route[] = [
  route(listSentRequests, { access: 'manager' }, ({ services, db, query }) => {
    const open = db
      .selectFrom('supervision_requests')
      .where('expires_at', '>', services.clock.now())
      .selectAll()
      .orderBy('id', 'desc')
    return readPage(open, query, present)
  }),

  route(requestSupervision, { access: 'manager', status: 202 }, async (call) => {
    const { services, db, company, caller, body } = call
    const { clock, log } = services
    checkFields({ email: validateEmail(body.email) })
    await spendQuota(call, 'requests', company.id)

    const email = normalizeEmail(body.email)
    const now = clock.now()
    await acrossCompanies(db)
      .deleteFrom('supervision_requests')
      .where('expires_at', '<=', now)
      .execute()
    const made = await db
      .insertInto('supervision_requests')
      .values({
        company_id: company.id,
        email,
        requested_by: caller.label,
        expires_at: new Date(now.getTime() + LIFETIME_MS),
      })
      .onConflict((conflict) => conflict.columns(['company_id', 'email']).doNothing())
      .returningAll()
      .executeTakeFirst()
    if (made) {
      await audit(call, 'supervision_requested', { email })
      // Not awaited: the time that it takes would tell whether the address is an admin's.
      notify(call, email).catch((cause) => log.error('A supervision request was not mailed', cause))
      return present(made)
    }
    const earlier = await db
      .selectFrom('supervision_requests')
      .selectAll()
      .where('email', '=', email)
      .executeTakeFirstOrThrow(notFound)
    return present(earlier)
  }),

  route(withdrawRequest, { access: 'manager' }, async (call) => {
    const { db, params } = call
    const { email } = await db
      .deleteFrom('supervision_requests')
      .where('id', '=', params.id)
      .returning('email')
      .executeTakeFirstOrThrow(notFound)
    await audit(call, 'supervision_request_withdrawn', { email })
  }),
]
