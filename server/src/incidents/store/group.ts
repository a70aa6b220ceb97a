import { sql, type RawBuilder } from 'kysely'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { analyseIfDoubled } from '../../platform/database/statistics.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { countFindings, NAMES_ENDPOINT } from './finding-counts.ts'
import { addFindingDays } from './finding-days.ts'
import { LATEST_SHOWN_ADVERSARY } from './own-adversary.ts'
import { rateIncidents } from './severity.ts'
import type { ClosingRule } from './tables.ts'

interface Grouped {
  id: string
  adversary: string
  sample: boolean
  /** Null for an incident that these findings opened. */
  earlier_state: string | null
  earlier_severity: Severity | null
  closed_by_rule: ClosingRule | null
  /** All of them come from a look at the past. */
  found_afterwards: boolean
  /** They undo the closing of an incident that was closed. */
  reopens: boolean
  repeats_test: boolean
  names_endpoint: boolean
}

/** An incident whose findings were removed starts afresh from those that return. */
function merged(column: string, withStored: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`${sql.id(column)} = case when stored.findings_removed_at is null
    then ${withStored} else excluded.${sql.id(column)} end`
}

const MERGED = sql.join([
  merged(
    'threat_types',
    sql`array(select distinct unnest(stored.threat_types || excluded.threat_types) order by 1)`,
  ),
  merged('test', sql`stored.test and excluded.test`),
  merged('confirmed', sql`stored.confirmed or excluded.confirmed`),
  merged('found_afterwards', sql`stored.found_afterwards and excluded.found_afterwards`),
  merged('names_endpoint', sql`stored.names_endpoint or excluded.names_endpoint`),
  merged('first_at', sql`least(stored.first_at, excluded.first_at)`),
  merged('last_at', sql`greatest(stored.last_at, excluded.last_at)`),
])

/**
 * Only what happened after a person closed an incident reopens it. A look at the past must also
 * pass the last known contact, which a device's fast clock may have put after the closing. That
 * holds too if the allow-list has since covered it, since the past then gives back what it withdrew.
 */
const REOPENS = sql`case
  when grouped.closed_by_rule is not null
    and not (grouped.closed_by_rule = 'allowed-afterwards' and added.found_afterwards) then true
  when grouped.closed_at is null or added.last_at <= grouped.closed_at then false
  else not added.found_afterwards or added.last_at > (
    select last_at from ${tableAcrossCompanies('incidents', 'earlier')}
    where (earlier.company_id, earlier.id) = (grouped.company_id, grouped.id)
  ) end`

/**
 * Adds a relation of findings to their incidents' totals and endpoints. The planner takes new rows
 * for a few, and would join them by nested loops, in quadratic time. A full join has no such plan.
 */
export async function groupFindings(
  db: CompanyDb,
  findings: RawBuilder<unknown>,
  now: Date,
): Promise<Grouped[]> {
  const { rows } = await sql<Grouped>`
    with added as (
      select adversary, sample, array_agg(distinct threat_type) as threat_types,
        bool_and(test) as test, bool_or(confirmed) as confirmed,
        bool_and(found_afterwards) as found_afterwards,
        bool_or(${NAMES_ENDPOINT}) as names_endpoint,
        count(*) as findings, sum(events) as contacts, min(at) as first_at, max(at) as last_at
      from ${findings} as found group by adversary, sample
    ), grouped as (
      insert into incidents as stored (
        company_id, opened_at, adversary, sample, threat_types, test, confirmed,
        found_afterwards, names_endpoint, findings, contacts, first_at, last_at
      )
      select ${db.companyId}::int, ${now}::timestamptz, added.* from added
      on conflict (company_id, adversary, sample) do update set ${MERGED},
        findings = stored.findings + excluded.findings,
        contacts = stored.contacts + excluded.contacts,
        findings_removed_at = null
      returning company_id, id, adversary, sample, state, severity, closed_at, closed_by_rule,
        xmax <> 0 as existed
    )
    select id, adversary, sample, case when existed then state end as earlier_state,
      case when existed then severity end as earlier_severity,
      ${REOPENS} as reopens, added.test and not added.found_afterwards as repeats_test,
      added.names_endpoint, added.found_afterwards, closed_by_rule
    from grouped full join added using (adversary, sample)
  `.execute(db)
  await analyseIfDoubled(db, 'incidents', rows.filter((one) => !one.earlier_state).length)
  await countFindings(db, findings)
  await addEndpoints(db, findings, rows)
  await showOwnAdversaries(db, rows)
  await addFindingDays(db, findings)
  await rateIncidents(
    db,
    rows.map(({ id }) => id),
  )
  return rows
}

async function showOwnAdversaries(db: CompanyDb, incidents: Grouped[]): Promise<void> {
  const ids = incidents.filter(({ names_endpoint }) => names_endpoint).map(({ id }) => id)
  if (ids.length === 0) return
  await sql`
    update incidents set shown_adversary = ${LATEST_SHOWN_ADVERSARY}
    where ${db.owns('incidents')} and id = any(${ids}::uuid[])
  `.execute(db)
}

async function addEndpoints(
  db: CompanyDb,
  findings: RawBuilder<unknown>,
  incidents: Grouped[],
): Promise<void> {
  const ids = Object.fromEntries(incidents.map((one) => [`${one.sample} ${one.adversary}`, one.id]))
  await sql`
    insert into incident_endpoints as stored
      (company_id, incident_id, machine_id, client, collector_id, client_name, contacts, first_at, last_at)
    select ${db.companyId}::int,
      ((select ${JSON.stringify(ids)}::text::jsonb) ->> (sample || ' ' || adversary))::uuid,
      machine_id, client, collector_id,
      (array_agg(client_name order by at desc) filter (where client_name is not null))[1],
      sum(events), min(at), max(at)
    from ${findings} as found where machine_id is not null
    group by adversary, sample, machine_id, client, collector_id
    on conflict (company_id, incident_id, machine_id, client, collector_id) do update set
      client_name = case when excluded.last_at >= stored.last_at
        then coalesce(excluded.client_name, stored.client_name)
        else coalesce(stored.client_name, excluded.client_name) end,
      contacts = stored.contacts + excluded.contacts,
      first_at = least(stored.first_at, excluded.first_at),
      last_at = greatest(stored.last_at, excluded.last_at)
  `.execute(db)
}
