import { signUp, type Registration } from '../../../../src/contract/api/sign-up.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail, validatePassword } from '../../../../src/contract/rules/validation.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { sendsMail } from '../../platform/mail/settings.ts'
import { limit, RULES } from '../../platform/rate-limits/limit.ts'
import { providerSettings } from '../../platform/settings/branding.ts'
import { route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { isTimeZone, validateCompanyName, validateName } from '../companies/profile-rules.ts'
import { companySettings } from '../companies/settings.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { hashPassword, normalizeEmail } from '../sessions/credentials.ts'
import { sessions } from '../sessions/sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { holdAccount } from './confirmation/pending.ts'
import { emailTaken } from './email-taken.ts'
import { rememberAddress } from './known-addresses.ts'
import { presentUser } from './present.ts'

const SIGN_UPS = { name: 'sign-up', minutes: 60, perAccount: 2000, perAddress: 2000 }
const MAILED_SIGN_UPS = { ...RULES.recovery, name: 'mailed-sign-up' }

async function register(
  { services, language, ip }: Pick<Call, 'services' | 'language' | 'ip'>,
  form: Registration,
  pending: boolean,
): Promise<{ user: UserRow; company: CompanyRow }> {
  const { db, clock, settings } = services
  const passwordHash = await hashPassword(form.password)
  // The browser chose the zone, so the person could do nothing about a refusal.
  const zone = form.time_zone && isTimeZone(form.time_zone) ? form.time_zone : 'UTC'

  return db.transaction().execute(async (transaction) => {
    const company = await transaction
      .insertInto('companies')
      .values({
        name: form.company_name.trim(),
        time_zone: zone,
        billing_tier: settings.read(companySettings).defaultTier,
        provided_country: form.provided_country || null,
        ip_country: form.ip_country || null,
        created_at: clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    const scoped = forCompany(transaction, company.id)
    const user = await scoped
      .insertInto('users')
      .values({
        company_id: company.id,
        email: normalizeEmail(form.email),
        name: form.name.trim(),
        role: 'admin',
        password_hash: passwordHash,
        time_zone: zone,
        language,
        show_tutorial: true,
        created_at: clock.now(),
      })
      .onConflict((conflict) => conflict.column('email').doNothing())
      .returningAll()
      .executeTakeFirstOrThrow(emailTaken)

    const { ip_country, ip_region, registration_ip } = form
    const source = { services: { clock, db: transaction }, ip, company, actor: user.email }
    await audit(source, 'signed_up', { ip_country, ip_region, registration_ip })
    const account = { services, transaction: scoped, userId: user.id }
    for (const hook of services.hooks.signUp) await hook.created?.({ ...account, form, pending })
    if (pending) await holdAccount({ ...services, db: transaction }, user, form.redirect_url)
    return { user, company }
  })
}

export const signUpRoute = route(signUp, { access: 'public', status: 201 }, async (call) => {
  const { services, body, reply } = call
  if (!services.settings.read(providerSettings).sign_up_open) {
    throw new Refusal(403, 'sign_up_closed', msg('Sign-up is closed on this server'))
  }
  const { name = '', company_name = '', email = '', password = '' } = body
  checkFields({
    name: validateName(name),
    company_name: validateCompanyName(company_name),
    email: validateEmail(email),
    password: validatePassword(password),
  })
  const pending = sendsMail(services)
  await (pending ? limit(call, MAILED_SIGN_UPS, normalizeEmail(email)) : limit(call, SIGN_UPS))
  const form = { ...body, name, company_name, email, password }
  const { user, company } = await register(call, form, pending)
  await rememberAddress(call, user)
  if (pending) return presentUser(user, company, null)
  const { caller, token } = await services.use(sessions).begin(call, user.id)
  reply.header('authorization', `Bearer ${token}`)
  return presentUser(user, company, caller.jti)
})
