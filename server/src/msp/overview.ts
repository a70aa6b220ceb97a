import { sql, type RawBuilder } from 'kysely'
import { SILENT_AFTER } from '../../../src/core/rules/collector-state.ts'
import { SEVERITIES, type Severity } from '../../../src/core/rules/incidents.ts'
import {
  getCustomerOverview,
  type CustomersShown,
  type CustomerStanding,
} from '../../../src/core/wire/customer-overview.ts'
import { presentCompany } from '../companies/present.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { pagedReply, pageWindow } from '../http/paging.ts'
import { route } from '../http/route.ts'
import { namedLike } from './directory.ts'

type Row = CompanyRow &
  Record<Severity, number> &
  Pick<CustomerStanding, 'external_id' | 'data' | 'sample'> &
  Record<'last_seen_at' | 'last_threat_at', Date | null>

const WORST_FIRST = [...SEVERITIES].reverse()

const SHOWN: Record<CustomersShown, RawBuilder<unknown>> = {
  all: sql`true`,
  incidents: sql`last_threat_at is not null`,
  gaps: sql`data <> 'arriving'`,
}

function present(row: Row): CustomerStanding {
  const { critical, high, medium, low, informational, external_id, data, sample } = row
  return {
    company: presentCompany(row),
    external_id,
    open: { critical, high, medium, low, informational },
    sample,
    data,
    last_seen_at: row.last_seen_at?.toISOString() ?? null,
    last_threat_at: row.last_threat_at?.toISOString() ?? null,
  }
}

export const overviewRoute = route(getCustomerOverview, { access: 'manager' }, async (call) => {
  const { services, company: provider, query } = call
  const { limit, offset } = pageWindow(query)
  const silentSince = new Date(services.clock.now().getTime() - SILENT_AFTER)
  const counts = WORST_FIRST.map(
    (severity) => sql`count(*) filter (where severity = ${severity})::int as ${sql.id(severity)}`,
  )
  // The outer join keeps the count for a page beyond the last.
  const { rows } = await sql<{ total: number } & (Row | { id: null })>`
    with customers as (
      select companies.*, external_id
      from supervisions join companies on companies.id = supervisions.company_id
      where manager_company_id = ${provider.id} and ${namedLike(query.search ?? '')}
    ), standings as (
      select customers.*, threats.*, heard.*
      from customers, lateral (
        select ${sql.join(counts)}, max(last_at) as last_threat_at,
          coalesce(bool_or(sample), false) as sample
        from incidents where company_id = customers.id and state = 'open'
      ) as threats, lateral (
        select max(last_seen_at) as last_seen_at, case
          when max(last_seen_at) is null then 'waiting'
          when max(last_seen_at) <= ${silentSince} then 'silent'
          when min(last_seen_at) <= ${silentSince} then 'partial'
          else 'arriving'
        end as data
        from collectors
        where company_id = customers.id and kind in ('gateway', 'appliance', 'custom')
      ) as heard
    ), ranked as (
      select *, row_number() over (
        order by ${sql.join(WORST_FIRST.map((severity) => sql`${sql.id(severity)} desc`))},
          array_position(array['silent', 'partial', 'waiting', 'arriving'], data), lower(name), id
      ) as place
      from standings where ${SHOWN[query.show ?? 'all']}
    )
    select total, ranked.*
    from (select count(*)::int as total from ranked) as counted
    left join ranked on place > ${offset} and place <= ${offset + limit}
    order by place
  `.execute(services.db)
  const standings = rows.flatMap((row) => (row.id === null ? [] : [present(row)]))
  return pagedReply(query, rows[0]?.total ?? 0, standings)
})
