import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import { addDayCounts } from './day-counts.ts'
import { URLS_A_SIGHTING, type ClientQuarter, type Tally } from './tally.ts'

export interface Origin {
  companyId: number
  collectorId: string
}

export async function storeTraffic(db: Database, origin: Origin, tally: Tally): Promise<void> {
  const inbound = [...tally.inbound].map(([quarter, events]) => ({ quarter, events }))
  const counts = [...tally.clients, ...inbound]
  if (counts.length === 0) return
  await addClientCounts(db, origin, tally.clients)
  await addSightings(db, origin, tally.clients)
  await widenSpan(db, origin, tally)
  await addDayCounts(
    db,
    origin.companyId,
    counts.map(({ quarter, events }) => ({
      collector_id: origin.collectorId,
      series: 'All',
      quarter,
      events,
    })),
  )
}

async function addClientCounts(
  db: Database,
  origin: Origin,
  clients: ClientQuarter[],
): Promise<void> {
  await sql`
    insert into client_counts as stored
      (company_id, collector_id, quarter, client, client_name, events)
    select ${origin.companyId}::int, ${origin.collectorId}::uuid, * from unnest(
      ${clients.map((entry) => entry.quarter)}::int[],
      ${clients.map((entry) => entry.client)}::inet[],
      ${clients.map((entry) => entry.clientName ?? null)}::text[],
      ${clients.map((entry) => entry.events)}::int[]
    )
    on conflict (company_id, collector_id, quarter, client) do update set
      events = stored.events + excluded.events,
      client_name = coalesce(excluded.client_name, stored.client_name)
  `.execute(db)
}

async function addSightings(db: Database, origin: Origin, clients: ClientQuarter[]): Promise<void> {
  const owners = clients.flatMap((entry) => Array<ClientQuarter>(entry.sightings.size).fill(entry))
  const sightings = clients.flatMap((entry) => [...entry.sightings.values()])
  await sql`
    insert into sightings as stored
      (company_id, collector_id, destination, quarter, client, first_at, events, answers, urls)
    select ${origin.companyId}::int, ${origin.collectorId}::uuid,
      destination, quarter, client, to_timestamp(seconds), events, answers, urls
    from unnest(
      ${sightings.map((sighting) => sighting.destination)}::text[],
      ${owners.map((owner) => owner.quarter)}::int[],
      ${owners.map((owner) => owner.client)}::inet[],
      ${sightings.map((sighting) => sighting.firstTime / 1000)}::float8[],
      ${sightings.map((sighting) => sighting.events)}::int[],
      ${sightings.map(({ answers }) => (answers ? JSON.stringify(answers) : null))}::jsonb[],
      ${sightings.map(({ urls }) => (urls ? JSON.stringify(Object.fromEntries(urls)) : null))}::jsonb[]
    ) as added (destination, quarter, client, seconds, events, answers, urls)
    on conflict (company_id, destination, quarter, client, collector_id) do update set
      events = stored.events + excluded.events,
      first_at = least(stored.first_at, excluded.first_at),
      answers = case when excluded.answers is null then stored.answers else
        coalesce(stored.answers, '{}') || (
          select jsonb_object_agg(key, value::int + coalesce((stored.answers -> key)::int, 0))
          from jsonb_each(excluded.answers)
        )
      end,
      urls = case when excluded.urls is null then stored.urls else (
        select jsonb_object_agg(key, total) from (
          select key, sum(value::int) as total
          from (select * from jsonb_each(stored.urls) union all select * from jsonb_each(excluded.urls)) as counts
          group by key order by stored.urls -> key is null, key limit ${sql.lit(URLS_A_SIGHTING)}
        ) as kept
      ) end
  `.execute(db)
}

async function widenSpan(db: Database, origin: Origin, tally: Tally): Promise<void> {
  await sql`
    insert into event_spans as stored (company_id, collector_id, first_at, last_at)
    values (
      ${origin.companyId}, ${origin.collectorId},
      ${new Date(tally.firstTime)}, ${new Date(tally.lastTime)}
    )
    on conflict (company_id, collector_id) do update set
      first_at = least(stored.first_at, excluded.first_at),
      last_at = greatest(stored.last_at, excluded.last_at)
  `.execute(db)
}
