import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies, unscoped } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'

/** Over `companies`: it has neither an admin nor, but for this one, a provider with a manager. */
function hasNobodyBut(providerId: number): RawBuilder<boolean> {
  return sql`not exists (
    select from ${tableAcrossCompanies('users')} where company_id = companies.id and role <> 'user'
  ) and not exists (
    select from ${tableAcrossCompanies('supervisions', 'others')}
    join ${tableAcrossCompanies('users')} on users.company_id = others.manager_company_id
    where others.company_id = companies.id and others.manager_company_id <> ${providerId}
      and role = 'customer_manager'
  )`
}

/** Whether nobody could manage the company without this provider. */
export async function dependsOn(
  db: Database,
  companyId: number,
  providerId: number,
): Promise<boolean> {
  const { rows } = await sql`
    select from companies where id = ${companyId} and ${hasNobodyBut(providerId)}
  `.execute(unscoped(db))
  return rows.length > 0
}

/** The first few such customers' names, in one text. Empty if there are none. */
export async function nameDependents(db: Database, providerId: number): Promise<string> {
  const { rows } = await sql<{ name: string }>`
    select name from ${tableAcrossCompanies('supervisions')} join companies on companies.id = company_id
    where manager_company_id = ${providerId} and ${hasNobodyBut(providerId)} order by name limit 6
  `.execute(unscoped(db))
  return rows.map(({ name }, index) => (index < 5 ? name : '…')).join(', ')
}
