import { sql, type RawBuilder } from 'kysely'
import { CONTACT_TYPES } from '../../../../src/contract/rules/threats.ts'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { daysOfIncident } from '../../incidents/read/finding-totals.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { QUARTERS_A_DAY } from '../../traffic/store/quarters.ts'

const upTo = (edge: string): RawBuilder<number> => sql`coalesce(
  running[width_bucket(day * ${sql.lit(QUARTERS_A_DAY)} + ${sql.ref(edge)} - 1, quarters)], 0
)`

/**
 * The stored counts include contacts that have since been allowed. These are the rows that take
 * them away again, as (bucket, series, sample, count), for a relation of the buckets' `pieces`.
 */
export function allowedContacts(
  db: CompanyDb,
  pieces: RawBuilder<unknown>,
  [firstDay, lastDay]: [number, number],
  labelled: RawBuilder<unknown>,
): RawBuilder<unknown> {
  return sql`
    select bucket, days.threat_type::text, days.sample, ${upTo('first')} - ${upTo('beyond')}
    from (select * from ${db.table('incidents')} where ${IS_ALLOWED} offset 0) as incidents
    cross join lateral ${daysOfIncident(firstDay, lastDay)} as days
    join ${pieces} using (day)
    where days.threat_type::text = any(${[...CONTACT_TYPES]}::text[]) and ${labelled}
  `
}
