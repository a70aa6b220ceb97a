import { sql, type RawBuilder } from 'kysely'
import type { Severity } from '../../../src/core/rules/incidents.ts'
import type { Database } from '../database/tables.ts'
import { addFindingDays } from './finding-days.ts'
import { rateIncidents } from './severity.ts'

interface Grouped {
  id: string
  /** Null for an incident that these findings opened. */
  earlier_state: string | null
  earlier_severity: Severity | null
  /** False if they only restate the past, as when another list covers the same contacts. */
  is_news: boolean
  repeats_test: boolean
}

/** Adds a relation of findings to their incidents' totals and endpoints. */
export async function groupFindings(
  db: Database,
  companyId: number,
  findings: RawBuilder<unknown>,
  now: Date,
): Promise<Grouped[]> {
  const { rows } = await sql<Grouped>`
    with met as (
      select adversary, sample, array_agg(distinct threat_type) as threat_types,
        bool_and(test) as test, bool_or(confirmed) as confirmed,
        bool_and(found_afterwards) as found_afterwards,
        coalesce(bool_or(not confirmed and strpos(adversary, host(client)) > 0), false) as names_endpoint,
        count(*) as findings, sum(events) as contacts, min(at) as first_at, max(at) as last_at
      from ${findings} as found group by adversary, sample
    ), grouped as (
      insert into incidents as stored (
        company_id, opened_at, adversary, sample, threat_types, test, confirmed,
        found_afterwards, names_endpoint, findings, contacts, first_at, last_at
      )
      select ${companyId}::int, ${now}::timestamptz, met.* from met
      on conflict (company_id, adversary, sample) do update set
        threat_types = array(select distinct unnest(stored.threat_types || excluded.threat_types) order by 1),
        test = stored.test and excluded.test,
        confirmed = stored.confirmed or excluded.confirmed,
        found_afterwards = stored.found_afterwards and excluded.found_afterwards,
        names_endpoint = stored.names_endpoint or excluded.names_endpoint,
        findings = stored.findings + excluded.findings,
        contacts = stored.contacts + excluded.contacts,
        first_at = least(stored.first_at, excluded.first_at),
        last_at = greatest(stored.last_at, excluded.last_at)
      returning id, adversary, sample
    )
    select grouped.id, earlier.state as earlier_state, earlier.severity as earlier_severity,
      not met.found_afterwards or met.last_at > earlier.last_at as is_news,
      met.test and not met.found_afterwards as repeats_test
    from grouped join met using (adversary, sample)
    left join incidents as earlier on (earlier.company_id, earlier.id) = (${companyId}, grouped.id)
  `.execute(db)
  await addEndpoints(db, companyId, findings)
  await addFindingDays(db, companyId, findings)
  await rateIncidents(
    db,
    companyId,
    rows.map(({ id }) => id),
  )
  return rows
}

async function addEndpoints(
  db: Database,
  companyId: number,
  findings: RawBuilder<unknown>,
): Promise<void> {
  await sql`
    insert into incident_endpoints as stored
      (company_id, incident_id, client, collector_id, client_name, contacts, first_at, last_at)
    select company_id, id, client, collector_id,
      (array_agg(client_name order by at desc) filter (where client_name is not null))[1],
      sum(events), min(at), max(at)
    from ${findings} as found join incidents using (adversary, sample)
    where company_id = ${companyId} and client is not null
    group by company_id, id, client, collector_id
    on conflict (company_id, incident_id, client, collector_id) do update set
      client_name = case when excluded.last_at >= stored.last_at
        then coalesce(excluded.client_name, stored.client_name)
        else coalesce(stored.client_name, excluded.client_name) end,
      contacts = stored.contacts + excluded.contacts,
      first_at = least(stored.first_at, excluded.first_at),
      last_at = greatest(stored.last_at, excluded.last_at)
  `.execute(db)
}

/** The adversaries of the incidents that count more findings than they now have. */
async function readDiminished(db: Database, companyId: number): Promise<string[]> {
  const { rows } = await sql<{ adversary: string }>`
    select adversary from (
      select adversary, sample, findings from incidents where company_id = ${companyId}
      union all
      select adversary, sample, -1 from findings where company_id = ${companyId}
    ) as balance
    group by adversary, sample having sum(findings) <> 0
  `.execute(db)
  return rows.map(({ adversary }) => adversary)
}

/**
 * Works out afresh the incidents that lost findings. One with none left goes, with its history and
 * notification; the rest keep their state. Hold the company's lock.
 */
export async function regroupIncidents(db: Database, companyId: number): Promise<void> {
  const adversaries = await readDiminished(db, companyId)
  if (adversaries.length === 0) return
  const affected = sql`company_id = ${companyId} and adversary = any(${adversaries}::text[])`
  await sql`
    delete from incidents where ${affected} and not exists (
      select from findings
      where (company_id, adversary, sample) = (incidents.company_id, incidents.adversary, incidents.sample)
    )
  `.execute(db)
  await sql`delete from finding_days where ${affected}`.execute(db)
  await sql`
    delete from incident_endpoints
    where company_id = ${companyId} and incident_id in (select id from incidents where ${affected})
  `.execute(db)
  await sql`
    update incidents set threat_types = '{}', test = true, confirmed = false, found_afterwards = true,
      names_endpoint = false, findings = 0, contacts = 0,
      first_at = 'infinity', last_at = '-infinity'
    where ${affected}
  `.execute(db)
  const remaining = sql`(
    select collector_id, at, client, client_name, adversary, sample, threat_type, events, test,
      confirmed, found_afterwards
    from findings where ${affected}
  )`
  // Every finding already has its incident, so the time of opening is not used.
  await groupFindings(db, companyId, remaining, new Date(0))
}
