import { randomUUID } from 'node:crypto'
import {
  getBrand,
  getBrandLogo,
  removeBrand,
  setBrand,
} from '../../../../src/contract/api/brand.ts'
import { brandRules } from '../../../../src/contract/rules/brand.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { UUID } from '../../platform/database/uuid.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { oneLine } from '../../platform/mail/compose.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { reachableCustomers } from '../sessions/reach.ts'
import { presentBrand } from './find.ts'
import { checkedLogo, logoType } from './logo.ts'
import type { BrandRow } from './tables.ts'

async function announce({ services, caller, company }: Call & SignedIn): Promise<void> {
  for (const { id } of [company, ...(await reachableCustomers(services.db, caller))]) {
    services.live.publish(id, ['company'])
  }
}

function logoColumns(given: string | undefined): Partial<BrandRow> {
  if (given === undefined) return {}
  return given ? { logo: checkedLogo(given), logo_id: randomUUID() } : { logo: null, logo_id: null }
}

export const brandRoutes: Route[] = [
  route(getBrand, { access: 'manager' }, async ({ services, db }) => {
    const row = await db.selectFrom('brands').selectAll().executeTakeFirst()
    return { brand: row ? presentBrand(services, row) : null }
  }),

  route(setBrand, { access: 'manager' }, async (call) => {
    const { accent = '', support_email: email = '', logo } = call.body
    const name = oneLine(call.body.name).trim()
    checkFields({
      name: brandRules.name(name),
      accent: brandRules.accent(accent),
      support_email: brandRules.support_email(email),
    })
    const columns = {
      ...logoColumns(logo),
      name,
      accent: accent.trim().toLowerCase() || null,
      support_email: normalizeEmail(email) || null,
    }
    const row = await call.db
      .insertInto('brands')
      .values({ ...columns, company_id: call.company.id })
      .onConflict((conflict) => conflict.column('company_id').doUpdateSet(columns))
      .returningAll()
      .executeTakeFirstOrThrow()
    await audit(call, 'brand_changed', { name, email: row.support_email })
    await announce(call)
    return presentBrand(call.services, row)
  }),

  route(removeBrand, { access: 'manager' }, async (call) => {
    const removed = await call.db.deleteFrom('brands').returning('name').executeTakeFirst()
    if (!removed) return
    await audit(call, 'brand_removed', removed)
    await announce(call)
  }),

  route(getBrandLogo, { access: 'public', anyOrigin: true, status: 200 }, async (call) => {
    const { services, params, reply } = call
    if (!UUID.test(params.logo)) throw notFound()
    const { logo } = await acrossCompanies(services.db)
      .selectFrom('brands')
      .select('logo')
      .where('logo_id', '=', params.logo)
      .executeTakeFirstOrThrow(notFound)
    const type = logo && logoType(logo)
    if (!logo || !type) throw notFound()
    void reply
      .type(type)
      .header('cache-control', 'public, max-age=31536000, immutable')
      .header('cross-origin-resource-policy', 'cross-origin')
      .send(Buffer.from(logo, 'base64'))
  }),
]
