import { sql, type RawBuilder } from 'kysely'
import type { MachineDetail } from '../../../../src/contract/api/machines.ts'
import { SEVERITIES } from '../../../../src/contract/rules/incidents.ts'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { UNSPECIFIED_ADDRESS } from '../../parsing/events/event.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { ofSite } from '../../traffic/machines/sites.ts'
import type { MachineRow } from '../../traffic/machines/tables.ts'

const MOST = 200

type History = Pick<MachineDetail, 'incidents' | 'addresses' | 'names' | 'users'>

async function read<Row>(
  db: CompanyDb,
  query: RawBuilder<unknown>,
): Promise<(Row & Record<'first_at' | 'last_at', string>)[]> {
  const { rows } = await sql<Row & Record<'first_at' | 'last_at', Date>>`
    ${query} limit ${MOST}
  `.execute(db)
  return rows.map((row) => ({
    ...row,
    first_at: row.first_at.toISOString(),
    last_at: row.last_at.toISOString(),
  }))
}

/** The machine's observations. One that spans a change of holder counts for those at its ends. */
function observationsOf(db: CompanyDb, machine: MachineRow): RawBuilder<unknown> {
  const { id, site_id } = machine
  return sql`(
    select name, "user", min(at) as first_at, max(at) as last_at
    from ${db.table('observations')}, unnest(array[first_at, last_at]) as at
    where ${ofSite(db, site_id)} and (name <> '' or "user" <> '') and address = any(array(
      select address from ${db.table('machine_addresses')} where machine_id = ${id}
      union select ${machine.nameless ? machine.address : UNSPECIFIED_ADDRESS}::inet
    )) and (address <> ${UNSPECIFIED_ADDRESS} or name = '' or name_key = any(array(
      select name from ${db.table('machine_names')} where machine_id = ${id}
      union select name_key(${machine.log_name})
    ))) and machine_at(company_id, collector_id, address, name, at) = ${id}
    group by 1, 2
  )`
}

/** `now` ends a lease that is still running. */
export async function readHistory(db: CompanyDb, machine: MachineRow, now: Date): Promise<History> {
  const { id, site_id, mac, nameless } = machine
  const observed = sql`with observed as ${observationsOf(db, machine)}`
  const latestFirst = sql`order by last_at desc, value`
  const leasedUntil = sql`greatest(time, least(coalesce(ends, time), ${now}))`
  const addresses = nameless
    ? sql`
        select host(address) as value, first_seen_at as first_at, last_seen_at as last_at
        from ${db.table('machines')} where id = ${id} and first_seen_at is not null
      `
    : sql`
        select host(address) as value, from_at as first_at, greatest(from_at, least(to_at, ${now})) as last_at
        from ${db.table('machine_addresses')} where machine_id = ${id} order by from_at desc, value
      `
  return {
    incidents: await read(
      db,
      sql`
        select id, coalesce(shown_adversary, adversary) as adversary, threat_type, severity, state,
          ${IS_ALLOWED} as allowed, own.contacts, own.first_at, own.last_at
        from ${db.table('incidents')} join (
          select incident_id, sum(contacts)::bigint as contacts, min(first_at) as first_at, max(last_at) as last_at
          from ${db.table('incident_endpoints')} where machine_id = ${id} group by 1
        ) as own on incident_id = id
        order by state <> 'open', array_position(${SEVERITIES}::text[], severity::text) desc,
          own.last_at desc, id
      `,
    ),
    addresses: await read(db, addresses),
    names: await read(
      db,
      sql`
        ${observed} select name as value, min(first_at) as first_at, max(last_at) as last_at from (
          select name, first_at, last_at from observed union all
          select name, time, ${leasedUntil} from ${db.table('leases')} where mac = ${mac} and ${ofSite(db, site_id)}
          union all
          select name, time, ${leasedUntil} from ${db.table('leases')}
          where mac is null and name_key(name) = name_key(${machine.log_name}) and ${ofSite(db, site_id)}
            and machine_at(company_id, collector_id, address, null, time) = ${id}
        ) as given where name <> '' group by 1 ${latestFirst}
      `,
    ),
    users: await read(
      db,
      sql`
        ${observed} select "user" as value, min(first_at) as first_at, max(last_at) as last_at
        from observed where "user" <> '' group by 1 ${latestFirst}
      `,
    ),
  }
}
