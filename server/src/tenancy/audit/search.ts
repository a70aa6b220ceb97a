import { sql, type RawBuilder } from 'kysely'
import type { AuditAlternatives } from '../../../../src/contract/api/audit-log.ts'
import { contains } from '../../platform/database/contains.ts'

const SEARCHED = ['actor', 'actor_company', 'action', 'address', 'details']

/** Each detail that has a value, written as the log's page writes it. */
const SHOWN_DETAILS = sql`(
  select key, case when jsonb_typeof(value) = 'array'
    then (select string_agg(item, ', ') from jsonb_array_elements_text(value) as item)
    else value #>> '{}' end as shown
  from jsonb_each(details::jsonb)
) as detail`

/** Over `audit_entries`. */
export function matchesSearch(query: AuditAlternatives & { search?: string }): RawBuilder<boolean> {
  const { search, or_actions = '', or_actor = null, or_details = '', detail_prefix = '' } = query
  if (!search) return sql`true`
  const details = sql`string_to_array(${or_details}::text, ',')`
  return sql`(
    ${contains(SEARCHED, search)}
    or ${contains(['action', 'details'], search.replaceAll(' ', '_'))}
    or action = any(string_to_array(${or_actions}::text, ','))
    or actor = ${or_actor}::text
    or exists (
      select from ${SHOWN_DETAILS} where shown <> '' and (
        ${contains(['shown'], search)}
        or key || '=' || shown = any(${details})
        or key = any(${details}) and starts_with(lower(shown), lower(${detail_prefix}::text))
      )
    )
  )`
}
