import { sql, type RawBuilder } from 'kysely'
import type { TechnicianRole } from '../../../../src/contract/rules/technicians.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { isCompany, refersTo, type CompanyReference } from '../companies/reference.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { MANAGER_GRANTS, type Caller } from './caller.ts'

/** A caller is one. */
export interface Visitor extends Pick<Caller, 'grants'> {
  home: { id: number }
}

export type ReachedCompany = CompanyRow & { rights: TechnicianRole }

/** For what is done in a provider's name, which reaches all its customers. */
export function asProvider(id: number): Visitor {
  return { home: { id }, grants: MANAGER_GRANTS }
}

/**
 * The only query that decides which customers a caller may reach: their rows of `supervisions`,
 * each with the caller's `rights` there. A group's role comes before the one for all.
 */
export function reachedSupervisions({ home, grants }: Visitor): RawBuilder<unknown> {
  const byGroup = Object.fromEntries(grants.map(({ group_id, role }) => [group_id ?? 'all', role]))
  const roles = sql`${JSON.stringify(byGroup)}::text::jsonb`
  return sql`(
    select * from (
      select *, coalesce(${roles} ->> group_id::text, ${roles} ->> 'all') as rights
      from ${tableAcrossCompanies('supervisions')} where manager_company_id = ${home.id}
    ) as granted where rights is not null
  )`
}

/** By name. With `named`, only those among them. */
export async function reachableCustomers(
  db: Database,
  visitor: Visitor,
  ...named: CompanyReference[]
): Promise<ReachedCompany[]> {
  if (visitor.grants.length === 0) return []
  const { rows } = await sql<ReachedCompany>`
    select companies.*, rights from ${reachedSupervisions(visitor)} as reached
    join companies on companies.id = reached.company_id
    where ${named.length > 0 ? isCompany(...named) : sql`true`}
    order by lower(companies.name), companies.id
  `.execute(db)
  return rows
}

/** The company that a caller names, or else their own, and the caller with their rights there. */
export async function reach(
  db: Database,
  caller: Caller,
  named?: CompanyReference,
): Promise<{ caller: Caller; company: CompanyRow } | undefined> {
  if (named === undefined || refersTo(named, caller.home)) return { caller, company: caller.home }
  const [customer] = await reachableCustomers(db, caller, named)
  if (!customer) return undefined
  const { rights, ...company } = customer
  return { caller: { ...caller, rights }, company }
}
