import { sql, type RawBuilder } from 'kysely'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { ClosingRule, IncidentRow } from './tables.ts'

/*
 * An incident that the allow-list covers keeps its findings, so that removing the entry brings
 * them back. Until then they are no threat, and every figure leaves them out.
 */

const RULES: readonly ClosingRule[] = ['allow-list', 'allowed-afterwards']

/** Of a row of `incidents`. It is never null, and has an index. */
export const IS_ALLOWED = sql<boolean>`(
  closed_by_rule is not null and closed_by_rule in (${sql.join(RULES.map(sql.lit))})
)`

export function isAllowed({ closed_by_rule }: Pick<IncidentRow, 'closed_by_rule'>): boolean {
  return RULES.some((rule) => rule === closed_by_rule)
}

/** Of a row with a finding's `adversary` and `sample`. */
export function isOfThreat(db: CompanyDb): RawBuilder<boolean> {
  return sql`(adversary, sample) not in (
    select adversary, sample from ${db.table('incidents')} where ${IS_ALLOWED}
  )`
}
