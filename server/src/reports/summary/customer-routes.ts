import { sql, type RawBuilder } from 'kysely'
import type { Coverage } from '../../../../src/contract/api/coverage.ts'
import {
  getCustomerOverview,
  type CustomersShown,
  type CustomerStanding,
} from '../../../../src/contract/api/customer-overview.ts'
import { SILENT_AFTER } from '../../../../src/contract/rules/collector-state.ts'
import { SEVERITIES, type Severity } from '../../../../src/contract/rules/incidents.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { route } from '../../tenancy/access/route.ts'
import { presentCompany } from '../../tenancy/companies/present.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { namedLike } from '../../tenancy/providers/directory.ts'
import { reachedSupervisions, type Visitor } from '../../tenancy/sessions/reach.ts'
import { readCoverages } from '../coverage/coverage.ts'

type Row = CompanyRow &
  Record<Severity, number> &
  Pick<CustomerStanding, 'external_id' | 'data' | 'sample'> &
  Record<'last_seen_at' | 'last_threat_at', Date | null>

export const COVERED_SPAN = 7 * DAY
const WORST_FIRST = [...SEVERITIES].reverse()

const SHOWN: Record<CustomersShown, RawBuilder<unknown>> = {
  all: sql`true`,
  incidents: sql`last_threat_at is not null`,
  gaps: sql`data <> 'arriving'`,
}

function present(row: Row, coverage: Coverage): CustomerStanding {
  const { critical, high, medium, low, informational, external_id, data, sample } = row
  return {
    company: presentCompany(row),
    external_id,
    open: { critical, high, medium, low, informational },
    sample,
    data,
    last_seen_at: row.last_seen_at?.toISOString() ?? null,
    last_threat_at: row.last_threat_at?.toISOString() ?? null,
    coverage,
  }
}

/** A page of a provider's customers, the worst first, and how many there are in all. */
async function rankCustomers(
  db: Database,
  visitor: Visitor,
  query: { search?: string; show?: CustomersShown },
  { limit, offset }: { limit: number; offset: number },
  now: number,
): Promise<{ page: Row[]; total: number }> {
  const silentSince = new Date(now - SILENT_AFTER)
  const counts = WORST_FIRST.map(
    (severity) => sql`count(*) filter (where severity = ${severity})::int as ${sql.id(severity)}`,
  )
  // The outer join keeps the count for a page beyond the last.
  const { rows } = await sql<{ total: number } & (Row | { id: null })>`
    with customers as (
      select companies.*, external_id
      from ${reachedSupervisions(visitor)} as supervisions
      join companies on companies.id = supervisions.company_id
      where ${namedLike(query.search ?? '')}
    ), standings as (
      select customers.*, threats.*, collecting.*
      from customers, lateral (
        select ${sql.join(counts)}, max(last_at) as last_threat_at,
          coalesce(bool_or(sample), false) as sample
        from ${tableAcrossCompanies('incidents')} where company_id = customers.id and state = 'open'
      ) as threats, lateral (
        select max(last_seen_at) as last_seen_at, case
          when max(last_seen_at) is null then 'waiting'
          when max(last_seen_at) <= ${silentSince} then 'silent'
          when min(last_seen_at) <= ${silentSince} then 'partial'
          else 'arriving'
        end as data
        from ${tableAcrossCompanies('collectors')}
        where company_id = customers.id and kind in ('gateway', 'appliance', 'custom')
          and retired_at is null
      ) as collecting
    ), ranked as (
      select *, row_number() over (
        order by ${sql.join(WORST_FIRST.map((severity) => sql`${sql.id(severity)} desc`))},
          array_position(array['silent', 'partial', 'waiting', 'arriving'], data), lower(name), id
      ) as rank
      from standings where ${SHOWN[query.show ?? 'all']}
    )
    select total, ranked.*
    from (select count(*)::int as total from ranked) as counted
    left join ranked on rank > ${offset} and rank <= ${offset + limit}
    order by rank
  `.execute(db)
  return { page: rows.filter((row) => row.id !== null), total: rows[0]?.total ?? 0 }
}

export const customerOverviewRoute = route(
  getCustomerOverview,
  { access: 'technician', scope: 'customers:read' },
  async (call) => {
    const { services, caller, query } = call
    const now = services.clock.now().getTime()
    const { page, total } = await rankCustomers(services.db, caller, query, pageWindow(query), now)
    const coverages = await readCoverages(
      services,
      page.map(({ id }) => id),
      { from: now - COVERED_SPAN, to: now + 1 },
    )
    const standings = page.flatMap((row) => {
      const coverage = coverages.get(row.id)
      return coverage ? [present(row, coverage)] : []
    })
    return pagedReply(query, total, standings)
  },
)
