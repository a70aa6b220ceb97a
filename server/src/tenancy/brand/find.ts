import { sql } from 'kysely'
import type { Brand } from '../../../../src/contract/api/brand.ts'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { readableAccent } from '../../../../src/contract/rules/brand.ts'
import {
  acrossCompanies,
  tableAcrossCompanies,
  unscoped,
} from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Letterhead, Mail } from '../../platform/mail/compose.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Caller } from '../sessions/caller.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import { logoType } from './logo.ts'
import type { BrandRow } from './tables.ts'

type Found = Omit<BrandRow, 'logo'>

/** A provider's own, else that of the company's earliest provider that has one. */
async function findBrand(db: Database, companyId: number): Promise<Found | undefined> {
  const { rows } = await sql<Found>`
    select brands.company_id, name, accent, support_email, logo_id from (
      select ${companyId}::int as provider_id, null::timestamptz as since
      union all
      select manager_company_id, created_at from ${tableAcrossCompanies('supervisions')}
      where company_id = ${companyId}
    ) as providers
    join ${tableAcrossCompanies('brands')} on brands.company_id = provider_id
    where exists (
      select from ${tableAcrossCompanies('users')}
      where users.company_id = provider_id and role = 'customer_manager'
    )
    order by since nulls first, provider_id limit 1
  `.execute(unscoped(db))
  return rows[0]
}

export function presentBrand({ settings }: Services, row: Found): Brand {
  const { name, accent: given, support_email, logo_id } = row
  return {
    name,
    logo_url: logo_id && `${settings.publicUrl}${API_PREFIX}/brand_logos/${logo_id}`,
    accent: given
      ? { given, light: readableAccent(given, 'light'), dark: readableAccent(given, 'dark') }
      : null,
    support_email,
  }
}

/** A provider's staff see their own brand, and never that of a customer's other provider. */
export function brandOwner({ msp, home }: Caller): number {
  return msp?.companyId ?? home.id
}

/** To spread on the caller's company. */
export async function brandOfCaller(
  services: Services,
  caller: Caller,
): Promise<{ brand?: Brand }> {
  const found = await findBrand(services.db, brandOwner(caller))
  return found ? { brand: presentBrand(services, found) } : {}
}

export async function letterheadOf(
  db: Database,
  companyId: number,
): Promise<Letterhead | undefined> {
  const found = await findBrand(db, companyId)
  if (!found) return undefined
  const stored = await acrossCompanies(db)
    .selectFrom('brands')
    .select('logo')
    .where('company_id', '=', found.company_id)
    .executeTakeFirst()
  const type = stored?.logo && logoType(stored.logo)
  return {
    name: found.name,
    accent: found.accent ? readableAccent(found.accent, 'light') : undefined,
    supportEmail: found.support_email ?? undefined,
    logo: stored?.logo && type ? { type, base64: stored.logo } : undefined,
  }
}

/** By the company that the mail names, else the recipient's, else the one that `db` is scoped to. */
export async function letterheadOfMail(db: Database, mail: Mail): Promise<Letterhead | undefined> {
  if (mail.companyId === null) return undefined
  const scope = 'companyId' in db ? (db.companyId as number) : undefined
  const companyId = mail.companyId ?? (await findUserByEmail(db, mail.to))?.company_id ?? scope
  return companyId === undefined ? undefined : letterheadOf(db, companyId)
}
