import { sql } from 'kysely'
import type { CompanyDb } from '../companies/company-db.ts'
import type { Grant } from './caller.ts'

/** Replaces a person's roles at customers. One for a group that has since gone is left out. */
export async function setGrants(db: CompanyDb, userId: number, grants: Grant[]): Promise<void> {
  await db.deleteFrom('technician_roles').where('user_id', '=', userId).execute()
  if (grants.length === 0) return
  await sql`
    insert into technician_roles (company_id, user_id, group_id, role)
    select ${db.companyId}, ${userId}, group_id, role
    from jsonb_to_recordset(${JSON.stringify(grants)}::text::jsonb) as given (group_id integer, role text)
    where group_id is null or group_id in (select id from ${db.table('customer_groups')})
  `.execute(db)
}
