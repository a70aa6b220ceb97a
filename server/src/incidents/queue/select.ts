import { sql, type RawBuilder } from 'kysely'
import type { QueueSelection } from '../../../../src/contract/api/incident-queue.ts'
import { contains } from '../../platform/database/contains.ts'
import { pageWindow } from '../../platform/http/paging.ts'
import { isCompany } from '../../tenancy/companies/reference.ts'
import { all } from '../read/filter.ts'
import type { IncidentKey } from './describe.ts'
import { incidentsInReach, inReach, IS_SHAREABLE, type QueueCall } from './in-reach.ts'

const SHOWN_ADVERSARY = sql`case when sees_endpoints or not names_endpoint
  then lower(coalesce(shown_adversary, adversary)) end`

const IS_SHARED = sql<boolean>`${IS_SHAREABLE} and (
  select coalesce(jsonb_object_agg(sample || adversary, true), '{}') from (
    select adversary, sample from ${incidentsInReach(IS_SHAREABLE)} group by 1, 2 having count(*) > 1
  ) as shared
) ? (sample || adversary)`

function refanged(text: string | undefined): string | undefined {
  return text?.trim().replaceAll('[.]', '.').replaceAll('[:]', ':')
}

function passes(selection: QueueSelection): RawBuilder<boolean> {
  const { severities, types, companies, group_id, assigned, shared } = selection
  const [text, adversary] = [refanged(selection.text), refanged(selection.adversary)]
  const assignee = selection.assignee?.trim()
  const filters = [
    severities?.length && sql`severity::text = any(${severities}::text[])`,
    types?.length && sql`threat_types && ${types}::text[]`,
    companies?.length &&
      sql`company_id in (select id from companies where ${isCompany(...companies)})`,
    group_id && sql`group_id = ${group_id}`,
    assignee && sql`lower(assignee) = lower(${assignee})`,
    assigned !== undefined && sql`(assignee is not null) = ${assigned}`,
    text &&
      sql`(strpos(${SHOWN_ADVERSARY}, lower(${text})) > 0 or ${contains(['name', 'external_id'], text)})`,
    adversary && sql`${SHOWN_ADVERSARY} = lower(${adversary})`,
    shared !== undefined && sql`(${IS_SHARED}) = ${shared}`,
  ]
  return all(filters.filter((filter) => typeof filter === 'object') as RawBuilder<boolean>[])
}

/** A page of the queue, and how many incidents are in all of it. */
export async function selectQueue(
  call: QueueCall,
  selection: QueueSelection,
): Promise<{ keys: IncidentKey[]; total: number }> {
  const { limit, offset } = pageWindow(selection)
  const states = selection.states?.length ? selection.states : ['open']
  const { rows } = await sql<{ keys: IncidentKey[] | null; total: number }>`
    with ${inReach(call)}, passed as materialized (
      select company_id, id, severity, sample, last_at
      from ${incidentsInReach(sql`state = any(${states}::text[])`)}
      where ${passes(selection)}
    )
    select (select count(*) from passed) as total, json_agg(page) as keys from (
      select company_id, id from passed order by severity desc, sample, last_at desc, id
      limit ${limit} offset ${offset}
    ) as page
  `.execute(call.services.db)
  return { keys: rows[0]?.keys ?? [], total: rows[0]?.total ?? 0 }
}
