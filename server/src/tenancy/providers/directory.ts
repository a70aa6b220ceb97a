import { sql, type RawBuilder } from 'kysely'
import type { Customer, CustomerQuery } from '../../../../src/contract/api/partner.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { presentCompany } from '../companies/present.ts'
import { isCompany, type CompanyReference } from '../companies/reference.ts'
import { asProvider, reachedSupervisions, type Visitor } from '../sessions/reach.ts'

/** Over `companies` joined with `supervisions`: a part of the name or of the external id. */
export function namedLike(search: string): RawBuilder<boolean> {
  const pattern = `%${search.trim().replace(/[\\%_]/g, '\\$&')}%`
  return sql`(companies.name ilike ${pattern} or external_id ilike ${pattern})`
}

export async function findCustomers(
  db: Database,
  visitor: Visitor,
  query: CustomerQuery & { customer?: CompanyReference },
): Promise<[Pagination, Customer[]]> {
  const { customer, external_id: externalId, group_id: groupId, search } = query
  let matching = acrossCompanies(db)
    .selectFrom('supervisions')
    .innerJoin('companies', 'companies.id', 'supervisions.company_id')
    .where('manager_company_id', '=', visitor.home.id)
    .where(
      sql<boolean>`companies.id in (select company_id from ${reachedSupervisions(visitor)} as reached)`,
    )
  if (customer !== undefined) matching = matching.where(isCompany(customer))
  if (groupId !== undefined) matching = matching.where('group_id', '=', groupId)
  if (externalId !== undefined) matching = matching.where('external_id', '=', externalId.trim())
  if (search) matching = matching.where(namedLike(search))

  const { count } = await matching
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  const { limit, offset } = pageWindow(query)
  const hasAdmin = sql<boolean>`
    exists (
      select from ${tableAcrossCompanies('users')}
      where users.company_id = companies.id and role = 'admin'
    )
  `
  const rows = await matching
    .selectAll('companies')
    .select([
      'external_id',
      'group_id',
      'supervisions.created_at as since',
      hasAdmin.as('has_admin'),
    ])
    .orderBy(sql`lower(name)`)
    .orderBy('companies.id')
    .limit(limit)
    .offset(offset)
    .execute()
  const customers = rows.map((row) => ({
    ...presentCompany(row),
    external_id: row.external_id,
    supervised_since: row.since.toISOString(),
    has_admin: row.has_admin,
    group_id: row.group_id,
  }))
  return pagedReply(query, count, customers)
}

export async function findCustomer(
  db: Database,
  providerId: number,
  which: { customer: CompanyReference } | { external_id: string },
): Promise<Customer | undefined> {
  const [, [customer]] = await findCustomers(db, asProvider(providerId), which)
  return customer
}
