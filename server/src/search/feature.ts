import { sql } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { tierIncludes } from '../../../src/core/rules/tiers.ts'
import { searchTraffic, type SearchRow } from '../../../src/core/wire/search.ts'
import { planOf } from '../billing/plan.ts'
import type { Feature } from '../feature.ts'
import { pagedReply, pageWindow } from '../http/paging.ts'
import { checkFields, Refusal } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { quarterOf } from '../ingest/quarters.ts'
import { clientFilter, destinationFilter } from './filters.ts'

const CLIENTS_ARE_PAID = msg('Searching by endpoint needs a plan with endpoint detail')

const search = route(searchTraffic, { access: 'user' }, async ({ services, company, query }) => {
  const [client, destination] = [query.client?.trim(), query.destination?.trim()]
  const [from, to] = [Date.parse(query.from), Date.parse(query.to)]
  checkFields({
    destination: client || destination ? null : msg('Give a client or a destination to search for'),
    to: from < to ? null : msg('The search must end after it starts'),
  })
  const hasDetail = tierIncludes((await planOf(services, company)).tier, 'endpoint-detail')
  if (client && !hasDetail) throw new Refusal(403, 'upgrade_required', CLIENTS_ARE_PAID)

  const inRange = sql`
    company_id = ${company.id} and quarter between ${quarterOf(from)} and ${quarterOf(to - 1)}
  `
  const { limit, offset } = pageWindow(query)
  const { rows } = await sql<{ count: number; page: SearchRow[] }>`
    with pairs as (
      select ${hasDetail ? sql`client` : sql`null::inet`} as client, destination,
        count(distinct client) as clients, sum(events) as events, max(quarter) as last_quarter,
        min(first_at) as first_at, max(first_at) as last_at
      from sightings
      where ${inRange}
        and ${client ? clientFilter(company.id, client) : sql`true`}
        and ${destination ? destinationFilter(destination) : sql`true`}
      group by 1, 2
    )
    select (select count(*)::int from pairs) as count, array(
      select json_build_object(
        'client', host(client), 'destination', destination, 'clients', clients, 'events', events,
        'first_at', first_at, 'last_at', last_at,
        'client_name', (
          select max(client_name) from client_counts
          where company_id = ${company.id} and quarter = last_quarter and client = shown.client
            and collector_id in (select id from collectors where company_id = ${company.id})
        ),
        'threat_types', array(
          select distinct threat_type from contacts
          where ${inRange} and destination = shown.destination
            and (shown.client is null or client = shown.client)
          order by 1
        )
      )
      from (
        select * from pairs order by last_at desc, destination, client limit ${limit} offset ${offset}
      ) as shown
    ) as page
  `.execute(services.db)

  const { count = 0, page = [] } = rows[0] ?? {}
  const inUtc = (row: SearchRow): SearchRow => ({
    ...row,
    first_at: new Date(row.first_at).toISOString(),
    last_at: new Date(row.last_at).toISOString(),
  })
  return pagedReply(query, count, page.map(inUtc))
})

export const feature: Feature = { routes: [search] }
