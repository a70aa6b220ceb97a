import { randomBytes } from 'node:crypto'
import { isIP } from 'node:net'
import { domainToASCII } from 'node:url'
import { sql } from 'kysely'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { errorCode } from '../../platform/process/startup-error.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { UserRow } from '../sessions/tables.ts'
import type { ProviderRow } from './tables.ts'

/** Leaves room for the label of the proof's record. */
const MAX_DOMAIN_LENGTH = 246
const UNIQUE_VIOLATION = '23505'

/** The stored form of a mail domain, or nothing if it is not one. */
export function normalizeDomain(text: string): string | undefined {
  const typed = text.trim().replace(/^@|\.$/g, '')
  if (validateEmail(`a@${typed}`)) return undefined
  const domain = domainToASCII(typed)
  return domain && domain.length <= MAX_DOMAIN_LENGTH && !isIP(domain) ? domain : undefined
}

export async function claimDomain(db: CompanyDb, domain: string): Promise<void> {
  await db
    .insertInto('sso_domains')
    .values({ company_id: db.companyId, domain, proof: randomBytes(16).toString('hex') })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
}

/** False if another company has the domain verified. */
export async function markVerified(db: CompanyDb, domain: string, now: Date): Promise<boolean> {
  try {
    await db
      .updateTable('sso_domains')
      .set({ verified_at: now })
      .where('domain', '=', domain)
      .execute()
    return true
  } catch (error) {
    if (errorCode(error) === UNIQUE_VIOLATION) return false
    throw error
  }
}

/** The id of the company that has verified the domain. */
export async function findDomainOwner(db: Database, domain: string): Promise<number> {
  const { company_id } = await acrossCompanies(db)
    .selectFrom('sso_domains')
    .select('company_id')
    .where('domain', '=', domain)
    .where('verified_at', 'is not', null)
    .executeTakeFirstOrThrow()
  return company_id
}

/** The identity provider of the company that has verified an address's domain. */
export async function providerOf(
  db: Database,
  email: string,
): Promise<(ProviderRow & { uuid: string }) | undefined> {
  const domain = normalizeDomain(email.split('@')[1] ?? '')
  if (!domain) return undefined
  return acrossCompanies(db)
    .selectFrom('sso_domains')
    .innerJoin('sso_providers', 'sso_providers.company_id', 'sso_domains.company_id')
    .innerJoin('companies', 'companies.id', 'sso_domains.company_id')
    .selectAll('sso_providers')
    .select('companies.uuid')
    .where('domain', '=', domain)
    .where('verified_at', 'is not', null)
    .executeTakeFirst()
}

/** The identity provider of the company that a uuid names. */
export function providerOfTenant(db: Database, uuid: string): Promise<ProviderRow | undefined> {
  return acrossCompanies(db)
    .selectFrom('sso_providers')
    .innerJoin('companies', 'companies.id', 'sso_providers.company_id')
    .selectAll('sso_providers')
    .where(sql<boolean>`companies.uuid::text = ${uuid}`)
    .executeTakeFirst()
}

/** False if the company had no such domain. */
export async function dropDomain(db: CompanyDb, domain: string): Promise<boolean> {
  const dropped = await db
    .deleteFrom('sso_domains')
    .where('domain', '=', domain)
    .returning('domain')
    .executeTakeFirst()
  return dropped !== undefined
}

/** An admin chooses the provider, and must not gain a customer manager's account that way. */
export function mayUseProvider(account: UserRow, provider: ProviderRow): boolean {
  return account.company_id === provider.company_id && account.role !== 'customer_manager'
}
