import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { RELEVANCE, type Relevance } from '../../../src/core/rules/relevance.ts'
import type { Label } from '../../../src/core/wire/labels.ts'
import type { Database } from '../database/tables.ts'
import { checkFields } from '../http/refusal.ts'
import { selectLabels } from './read.ts'

export interface EndpointLabels {
  /** The most relevant first. */
  labels: Pick<Label, 'id' | 'name' | 'relevance'>[]
  /** The highest among them; medium where there is none. */
  relevance: Relevance
}

/** The labels of each endpoint, in the order given, from one query. */
export async function labelEndpoints(
  db: Database,
  companyId: number,
  endpoints: readonly { client: string; collectorId: string }[],
): Promise<EndpointLabels[]> {
  const { rows } = await sql<Pick<EndpointLabels, 'labels'>>`
    select (
      select coalesce(json_agg(
        json_build_object('id', id, 'name', name, 'relevance', relevance)
        order by relevance desc, lower(name)
      ), '[]')
      from labels where company_id = ${companyId}
        and (client <<= any(ranges) or collector_id = any(collector_ids))
    ) as labels
    from unnest(
      ${endpoints.map(({ client }) => client)}::inet[],
      ${endpoints.map(({ collectorId }) => collectorId)}::uuid[]
    ) with ordinality as endpoint (client, collector_id, place)
    order by place
  `.execute(db)
  return rows.map(({ labels }) => ({ labels, relevance: labels[0]?.relevance ?? RELEVANCE.medium }))
}

/**
 * A condition on a row's `client` and `collector_id`: that it has any of these labels. An unknown
 * label is refused, since to ignore it would pass the whole company's figures off as the label's.
 */
export async function labelFilter(
  db: Database,
  companyId: number,
  ids: readonly string[],
): Promise<RawBuilder<boolean>> {
  const labels = await selectLabels(db, companyId)
    .where(sql<boolean>`id::text = any(${ids})`)
    .execute()
  const label = ids.find((id) => !labels.some((found) => found.id === id))
  if (label !== undefined) checkFields({ labels: msg('There is no label {label}', { label }) })
  const ranges = labels.flatMap((found) => found.ranges)
  const collectorIds = labels.flatMap((found) => found.collectors.map(({ id }) => id))
  return sql<boolean>`(
    client <<= any(${ranges}::inet[]) or collector_id = any(${collectorIds}::uuid[])
  )`
}
