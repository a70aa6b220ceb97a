import { sql, type QueryResult } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { tierIncludes } from '../../../src/core/rules/tiers.ts'
import { MINUTE } from '../../../src/core/rules/wall-clock.ts'
import { searchTraffic, type SearchRow } from '../../../src/core/wire/search.ts'
import { planOf } from '../billing/plan.ts'
import type { Database } from '../database/tables.ts'
import type { Feature } from '../feature.ts'
import { pagedReply, pageWindow } from '../http/paging.ts'
import { checkFields, Refusal } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { clientNameAt } from '../ingest/find-sightings.ts'
import { quarterOf } from '../ingest/quarters.ts'
import { labelFilter } from '../labels/membership.ts'
import { repeat } from '../ingest/repeat.ts'
import { clientFilter, destinationFilter } from './filters.ts'
import { sumVisits } from './sum-visits.ts'
import { selectTraffic } from './traffic.ts'

interface Found {
  count: number
  page: SearchRow[]
}

const CLIENTS_ARE_PAID = msg('Searching by endpoint needs a plan with endpoint detail')

const search = route(searchTraffic, { access: 'user' }, async ({ services, company, query }) => {
  const [client, destination] = [query.client?.trim(), query.destination?.trim()]
  const [from, to] = [Date.parse(query.from), Date.parse(query.to)]
  checkFields({
    destination: client || destination ? null : msg('Give a client or a destination to search for'),
    to: from < to ? null : msg('The search must end after it starts'),
  })
  const hasDetail = tierIncludes((await planOf(services, company)).tier, 'endpoint-detail')
  const labels = query.labels?.split(',').filter(Boolean) ?? []
  if ((client || labels.length > 0) && !hasDetail)
    throw new Refusal(403, 'upgrade_required', CLIENTS_ARE_PAID)

  const labelled =
    labels.length > 0 ? await labelFilter(services.db, company.id, labels) : sql<boolean>`true`
  const inRange = sql`
    company_id = ${company.id} and quarter between ${quarterOf(from)} and ${quarterOf(to - 1)}
    and ${labelled}
  `
  const { limit, offset } = pageWindow(query)
  const filters = [
    { onVisits: labelled, onSightings: (): typeof labelled => labelled },
    ...(client ? [clientFilter(client)] : []),
    ...(destination ? [destinationFilter(destination)] : []),
  ]
  const range = { start: quarterOf(from), end: quarterOf(to - 1) + 1 }
  const [shownClient, clients] = hasDetail
    ? [sql`client`, sql`1`]
    : [sql`null::inet`, sql`count(distinct client)`]
  const read = async (db: Database): Promise<QueryResult<Found>> =>
    sql<Found>`
    with pairs as (
      select ${shownClient} as client, destination, ${clients} as clients, sum(events) as events,
        max(last_quarter) as last_quarter, min(first_at) as first_at, max(last_at) as last_at
      from ${await selectTraffic(db, company.id, range, filters)} as traffic
      group by 1, 2
    )
    select (select count(*)::int from pairs) as count, array(
      select json_build_object(
        'client', host(client), 'destination', destination, 'clients', clients, 'events', events,
        'first_at', first_at, 'last_at', last_at,
        'client_name', ${clientNameAt(company.id, sql`shown.last_quarter`, sql`shown.client`)},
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
  `.execute(db)
  const { rows } = await services.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(read)

  const { count = 0, page = [] } = rows[0] ?? {}
  const inUtc = (row: SearchRow): SearchRow => ({
    ...row,
    first_at: new Date(row.first_at).toISOString(),
    last_at: new Date(row.last_at).toISOString(),
  })
  return pagedReply(query, count, page.map(inUtc))
})

export const feature: Feature = {
  routes: [search],
  start({ bulkDb, clock, log }) {
    const stopping = new AbortController()
    const sum = (): Promise<void> => sumVisits(bulkDb, clock.now(), stopping.signal)
    // A backlog would take turns with each query of the start, on the embedded database.
    const stop = repeat(log, 'Summing visits', MINUTE, sum, { waitsFirst: true })
    return () => {
      stopping.abort()
      return stop()
    }
  },
}
