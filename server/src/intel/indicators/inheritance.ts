import { sql, type RawBuilder } from 'kysely'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { IS_SAMPLE_SOURCE } from './source-kinds.ts'

// What customers inherit is worked out by these at each use and never copied, so it cannot drift.

/** A company's id, or a column of an outer query that holds one. */
export type CompanyRef = number | RawBuilder<unknown>

/** A row for each customer of each provider that shares its policy. */
export const INHERITANCES = sql`(
  select link.company_id, link.manager_company_id as provider_id, autopilot, allow_list_revision
  from ${tableAcrossCompanies('supervisions', 'link')}
  join ${tableAcrossCompanies('provider_policies', 'policy')}
    on policy.company_id = link.manager_company_id and shared
) as inheritances`

/** A table and a `where`, within a row of `INHERITANCES`. */
export const ITS_EXCEPTIONS = sql`${tableAcrossCompanies('policy_exceptions', 'exceptions')}
  where exceptions.company_id = inheritances.company_id
    and exceptions.provider_id = inheritances.provider_id`

/** The ids of a provider's own sources and public feeds. What it inherits itself is not passed on. */
export function sourcesOffered(provider: CompanyRef): RawBuilder<unknown> {
  return sql`(
    select id from ${tableAcrossCompanies('indicator_sources')}
    where company_id = ${provider} and not ${IS_SAMPLE_SOURCE}
    union all
    select source_id from ${tableAcrossCompanies('source_subscriptions')} where company_id = ${provider}
  ) as offered`
}

/** Rows of (company_id, provider_id, source_id). */
export const INHERITED_SOURCES = sql`(
  select company_id, provider_id, offered.id as source_id
  from ${INHERITANCES}, lateral ${sourcesOffered(sql`inheritances.provider_id`)}
  where not exists (select from ${ITS_EXCEPTIONS} and source_id = offered.id)
) as inherited`

/** Rows of (company_id, provider_id), and an entry's id, position, kind and value. */
export const INHERITED_ENTRIES = sql`(
  select inheritances.company_id, provider_id, entry.id, position, kind, value
  from ${INHERITANCES}
  join ${tableAcrossCompanies('allowed_entries', 'entry')} on entry.company_id = provider_id
  where not exists (select from ${ITS_EXCEPTIONS} and entry_id = entry.id)
) as inherited`

/** Rows of (company_id, provider_id). */
export const INHERITED_AUTOPILOT = sql`(
  select company_id, provider_id from ${INHERITANCES}
  where autopilot and not exists (select from ${ITS_EXCEPTIONS} and source_id is null and entry_id is null)
) as inherited`

/** Without any, a change of policy leaves nothing to match, close or reopen there. */
export function hasData(company: CompanyRef): RawBuilder<boolean> {
  const tables = (['collectors', 'incidents', 'spambox_mails'] as const).map(
    (table) =>
      sql`exists (select from ${tableAcrossCompanies(table)} where company_id = ${company})`,
  )
  return sql`(${sql.join(tables, sql` or `)})`
}
