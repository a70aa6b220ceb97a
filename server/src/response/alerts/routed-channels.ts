import { sql } from 'kysely'
import type { ProviderRule } from '../../../../src/contract/api/alerts.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { HAS_LOST_ACCESS } from '../../tenancy/offboarding/holders.ts'

/** A channel, and how it treats one company. */
export interface RoutedChannel extends Omit<ProviderRule, 'provider'> {
  company_id: number
  /** The company itself, or its provider. */
  owner_id: number
  webhook_id: number
}

/**
 * The only query that decides which channels hear of a company: its own, and those that a manager
 * of a provider routes to it. It is asked when an alert is queued, and again at each attempt.
 */
export async function channelsHearing(
  db: Database,
  companyIds: number[],
): Promise<RoutedChannel[]> {
  const { rows } = await sql<RoutedChannel>`
    select company_id, company_id as owner_id, id as webhook_id, format, lowest_severity, health,
      false as is_exception
    from ${tableAcrossCompanies('webhooks')}
    where company_id = any(${companyIds}::int[]) and enabled
      and coalesce((routing ->> 'own')::boolean, true)
    union all
    select customer.company_id, webhooks.company_id, webhooks.id, format,
      case when own_rule is null then lowest_severity else own_rule ->> 'lowest_severity' end,
      health and (own_rule is null or own_rule ->> 'lowest_severity' is not null),
      own_rule is not null
    from ${tableAcrossCompanies('supervisions', 'customer')}
    join ${tableAcrossCompanies('webhooks')} on webhooks.company_id = customer.manager_company_id
    cross join lateral jsonb_path_query_first(
      routing, '$.exceptions[*] ? (@.company_id == $id)', jsonb_build_object('id', customer.company_id)
    ) as own_rule
    where customer.company_id = any(${companyIds}::int[]) and enabled and routing is not null
      and (
        own_rule is not null or (routing ->> 'all_customers')::boolean
        or routing -> 'group_ids' @> to_jsonb(customer.group_id)
        or routing -> 'company_ids' @> to_jsonb(customer.company_id)
      )
      and exists (
        select from ${tableAcrossCompanies('holders')}
        where holders.company_id = webhooks.company_id and kind = 'provider_channel'
          and item = webhooks.id::text and not (${HAS_LOST_ACCESS})
      )
    order by webhook_id, company_id
  `.execute(db)
  return rows
}

/** What a customer is shown of its providers' channels. */
export async function providerRules(db: Database, companyId: number): Promise<ProviderRule[]> {
  const all = await channelsHearing(db, [companyId])
  const channels = all.filter(({ owner_id }) => owner_id !== companyId)
  if (channels.length === 0) return []
  const ids = channels.map(({ owner_id }) => owner_id)
  const providers = await db
    .selectFrom('companies')
    .select(['id', 'name'])
    .where('id', 'in', ids)
    .execute()
  return providers.flatMap(({ id, name: provider }) =>
    channels
      .filter(({ owner_id }) => owner_id === id)
      .map(({ format, lowest_severity, health, is_exception }) => ({
        provider,
        format,
        lowest_severity,
        health,
        is_exception,
      })),
  )
}
