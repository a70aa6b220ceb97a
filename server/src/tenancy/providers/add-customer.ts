import type { Customer, NewCustomer } from '../../../../src/contract/api/partner.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { customerRules } from '../../../../src/contract/rules/validation-customer.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import type { AuditSource } from '../audit/audit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { isTimeZone } from '../companies/profile-rules.ts'
import { companySettings } from '../companies/settings.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { findCustomer } from './directory.ts'
import { checkCustomerLimit, spendQuota } from './limits.ts'
import { auditBoth } from './audit-both.ts'

/** A manager's call, or one made with the partner key. `company` is the provider. */
type ProviderCall = AuditSource & Pick<Call, 'services' | 'ip'> & { company: CompanyRow }

/**
 * Creates a supervised company, unless the provider has one with that external id. `complete` runs
 * in the same transaction, so that a refusal from it leaves no company behind.
 */
export async function ensureCustomer(
  call: ProviderCall,
  form: NewCustomer,
  complete?: (db: CompanyDb, company: CompanyRow) => Promise<void>,
): Promise<{ customer: Customer; created: boolean }> {
  const { services, company: provider } = call
  const zone = form.time_zone ?? provider.time_zone
  checkFields({
    name: customerRules.name(form.name),
    external_id: customerRules.external_id(form.external_id ?? ''),
    time_zone: isTimeZone(zone) ? undefined : msg('Please choose a valid time zone'),
  })
  const externalId = form.external_id?.trim() || undefined
  await spendQuota(call, 'companies', provider.id)

  const outcome = await services.db.transaction().execute(async (db) => {
    // Serialises two calls with one external id.
    await db
      .selectFrom('companies')
      .select('id')
      .where('id', '=', provider.id)
      .forNoKeyUpdate()
      .execute()
    const known = externalId && (await findCustomer(db, provider.id, { external_id: externalId }))
    if (known) return { customer: known, created: false }
    await checkCustomerLimit(db, provider.id)

    const now = services.clock.now()
    const company = await db
      .insertInto('companies')
      .values({
        name: form.name.trim(),
        time_zone: zone,
        billing_tier: services.settings.read(companySettings).defaultTier,
        created_at: now,
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    const customerDb = forCompany(db, company.id)
    await customerDb
      .insertInto('supervisions')
      .values({
        company_id: company.id,
        manager_company_id: provider.id,
        external_id: externalId,
        created_at: now,
      })
      .execute()
    const source = { ...call, services: { ...services, db } }
    const parties = { provider, customer: company }
    await auditBoth(source, 'customer_added', parties, { external_id: externalId })
    await complete?.(customerDb, company)
    const customer = await findCustomer(db, provider.id, { customer: company.id })
    if (!customer) throw notFound()
    return { customer, created: true }
  })
  if (outcome.created) services.live.publish(provider.id, ['company'])
  return outcome
}
