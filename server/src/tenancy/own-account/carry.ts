import { sql } from 'kysely'
import { unscoped } from '../../platform/database/across-companies.ts'
import type { CompanyTable } from '../../platform/database/tables.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { UserRow } from '../sessions/tables.ts'

/** What belongs to the person and not to their company, by its column for the user's id. */
const PERSONAL: [table: CompanyTable, column: string][] = [
  ['users', 'id'],
  ['second_factors', 'user_id'],
  ['passkeys', 'user_id'],
  ['known_addresses', 'user_id'],
  ['sign_in_countries', 'user_id'],
]

/** Stores the rows again in another company. They keep their ids, to which secrets are bound. */
export type Unpack = (to: CompanyDb, changes: Partial<UserRow>) => Promise<void>

/** Reads a person's own rows, before their account is deleted with all that it had in the company. */
export async function packAccount(from: CompanyDb, userId: number): Promise<Unpack> {
  const packed: [CompanyTable, object][] = []
  for (const [table, column] of PERSONAL) {
    const { rows } = await sql<{ stored: object }>`
      select to_jsonb(own) as stored from ${from.table(table, 'own')} where ${sql.ref(column)} = ${userId}
    `.execute(from)
    for (const { stored } of rows) packed.push([table, stored])
  }
  return async (to, changes) => {
    for (const [table, stored] of packed) {
      const row = { ...stored, ...(table === 'users' && changes), company_id: to.companyId }
      await sql`
        insert into ${sql.table(table)} overriding system value
        select * from jsonb_populate_record(null::${sql.table(table)}, ${JSON.stringify(row)}::text::jsonb)
      `.execute(unscoped(to))
    }
  }
}
