import { sql } from 'kysely'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'

/** Open incidents, here and at customers, stay with a person whose mail address changes. */
export async function renameAssignee(db: CompanyDb, from: string, to: string): Promise<void> {
  const isTheirs = sql<boolean>`state <> 'closed' and lower(assignee) = ${from}`
  const customers = await acrossCompanies(db)
    .selectFrom('supervisions')
    .innerJoin('incidents', 'incidents.company_id', 'supervisions.company_id')
    .select('supervisions.company_id as id')
    .distinct()
    .where('manager_company_id', '=', db.companyId)
    .where(isTheirs)
    .execute()
  for (const { id } of [{ id: db.companyId }, ...customers]) {
    await forCompany(db, id)
      .updateTable('incidents')
      .set({ assignee: to })
      .where(isTheirs)
      .execute()
  }
}
