import { sql, type RawBuilder } from 'kysely'
import type {
  CompanyPolicy,
  CustomerException,
  Inherited,
  PolicyKind,
} from '../../../../src/contract/api/policy.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import type { PolicyPart } from '../../intel/indicators/exceptions.ts'
import { INHERITANCES, sourcesOffered } from '../../intel/indicators/inheritance.ts'
import { hasHeirs } from '../../intel/indicators/sharing.ts'
import { IS_FEED_SOURCE } from '../../intel/indicators/source-kinds.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { contains } from '../../platform/database/contains.ts'
import type { Database } from '../../platform/database/tables.ts'
import { pagedReply, pageWindow, type PageQuery } from '../../platform/http/paging.ts'
import { notFound } from '../../platform/http/refusal.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { isCompany } from '../../tenancy/companies/reference.ts'
import { reachedSupervisions, type Visitor } from '../../tenancy/sessions/reach.ts'

type Row = Omit<Inherited, 'provider'> & { party: Inherited['provider'] }

const EXCEPTIONS = tableAcrossCompanies('policy_exceptions', 'exceptions')
const EXCEPTED_ID = sql`coalesce(exceptions.source_id::text, exceptions.entry_id::text, 'autopilot')`

/** All that a customer may learn of a policy: no address or key of a feed, and no entry's note. */
function partsOf(provider: number | RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`(
    select id::text, name,
      case when entered then 'indicators' when ${IS_FEED_SOURCE} then 'feed' else 'list' end as kind
    from ${tableAcrossCompanies('indicator_sources')}
    where id in (select id from ${sourcesOffered(provider)}) and (version is not null or ${IS_FEED_SOURCE})
    union all
    select id::text, value collate "default", 'allowed' from ${tableAcrossCompanies('allowed_entries')}
    where company_id = ${provider}
    union all
    select 'autopilot', 'Autopilot', 'autopilot' from ${tableAcrossCompanies('provider_policies')}
    where company_id = ${provider} and autopilot
  ) as part`
}

/** Tables and a `where`: what a company is offered, with the provider and any exception. */
function offeredTo(db: CompanyDb): RawBuilder<unknown> {
  return sql`${INHERITANCES}
    join companies on companies.id = inheritances.provider_id
    cross join lateral ${partsOf(sql`inheritances.provider_id`)}
    left join ${EXCEPTIONS} on ${db.owns('exceptions')}
      and exceptions.provider_id = inheritances.provider_id and ${EXCEPTED_ID} = part.id
    where ${db.owns('inheritances')}`
}

const COLUMNS = sql`part.kind, part.id, part.name,
  json_build_object('id', companies.id, 'uuid', companies.uuid, 'name', companies.name) as party,
  case when exceptions.id is not null then json_build_object(
    'reason', reason, 'created_by', created_by,
    'created_at', to_char(exceptions.created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
  ) end as exception`

async function readParts(
  db: Database,
  from: RawBuilder<unknown>,
  query: PageQuery,
): Promise<{ count: number; rows: Row[] }> {
  const { limit, offset } = pageWindow(query)
  const { rows } = await sql<Row>`
    select ${COLUMNS} from ${from}
    order by exceptions.id desc nulls last, part.name, part.id, companies.id
    limit ${limit} offset ${offset}
  `.execute(db)
  const counted = await sql<{ count: number }>`select count(*) from ${from}`.execute(db)
  return { count: counted.rows[0]?.count ?? 0, rows }
}

export async function readInherited(
  db: CompanyDb,
  query: PageQuery & { kinds?: PolicyKind[]; search?: string },
): Promise<[Pagination, Inherited[]]> {
  const isOfKind = query.kinds ? sql`part.kind = any(${query.kinds}::text[])` : sql`true`
  const from = sql`${offeredTo(db)} and ${isOfKind} and ${contains(['part.name'], query.search)}`
  const { count, rows } = await readParts(db, from, query)
  const parts = rows.map(({ party, ...part }) => ({ ...part, provider: party }))
  return pagedReply(query, count, parts)
}

export async function readExceptions(
  db: Database,
  visitor: Visitor,
  query: PageQuery,
): Promise<[Pagination, CustomerException[]]> {
  const from = sql`${reachedSupervisions(visitor)} as reached
    join companies on companies.id = reached.company_id
    join ${EXCEPTIONS} on exceptions.company_id = reached.company_id
      and exceptions.provider_id = reached.manager_company_id
    join ${partsOf(visitor.home.id)} on part.id = ${EXCEPTED_ID}`
  const { count, rows } = await readParts(db, from, query)
  const exceptions = rows.flatMap(({ party, exception, ...part }) =>
    exception ? [{ ...part, customer: party, exception }] : [],
  )
  return pagedReply(query, count, exceptions)
}

export async function readCompanyPolicy(db: CompanyDb): Promise<CompanyPolicy> {
  const { rows } = await sql<{ kind: PolicyKind; taken: boolean }>`
    select part.kind, bool_or(exceptions.id is null) as taken from ${offeredTo(db)}
    group by 1 order by 1
  `.execute(db)
  return {
    inherited_by_customers: await hasHeirs(db),
    offered: rows.map(({ kind }) => kind),
    inherits_feed: rows.some(({ kind, taken }) => kind === 'feed' && taken),
  }
}

/** Refuses what the company is not offered. */
export async function findPart(db: CompanyDb, provider: string, id: string): Promise<PolicyPart> {
  const { rows } = await sql<Row>`
    select ${COLUMNS} from ${offeredTo(db)} and ${isCompany(provider)} and part.id = lower(${id})
  `.execute(db)
  const [row] = rows
  if (!row) throw notFound()
  return {
    provider: row.party,
    name: row.kind === 'indicators' ? 'Indicators' : row.name,
    source_id: row.kind === 'allowed' || row.kind === 'autopilot' ? null : row.id,
    entry_id: row.kind === 'allowed' ? row.id : null,
  }
}
