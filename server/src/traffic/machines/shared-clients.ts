import { sql } from 'kysely'
import { SHARED_SIGNS, type SharedSign } from '../../../../src/contract/api/machines.ts'
import { DAY, HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { isPrivateAddress } from '../../parsing/events/private-address.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { withEvents } from '../events/read.ts'
import type { Origin } from '../store/origin.ts'
import { NAME_KEY, readHolders, withMachines } from './events.ts'
import { milliseconds } from './milliseconds.ts'

const LIVE_PERIOD = DAY
const UPLOADED_PERIOD = 7 * DAY

/** The names by which each operating system tests its connection. */
const SYSTEM = sql`case
  when domain in ('msftconnecttest.com', 'msftncsi.com') then 'Windows'
  when destination = 'captive.apple.com' then 'Apple'
  when destination in ('connectivitycheck.gstatic.com', 'connectivitycheck.android.com') then 'Android'
  when destination in ('connectivity-check.ubuntu.com', 'nmcheck.gnome.org') then 'Linux'
end`

/** Not one of Windows' own accounts, of which every machine has several. */
const PERSON = sql`case
  when not regexp_matches(lower("user"), '[$]$|^(nt |window manager|font driver host)') then lower("user")
end`

interface Counts {
  id: string
  /** An address from which it reached a gateway. */
  at_gateway: string | null
  only_dns: boolean
  /** The most in one hour. */
  names: number
  users: number
  name_servers: number
  validated_zones: number
  systems: number
  dns_clients: number
}

const SIGNS: Record<SharedSign, (counts: Counts) => boolean> = {
  'answers-dns': ({ dns_clients }) => dns_clients >= 3,
  'recursive-queries': (counts) => counts.name_servers >= 20 || counts.validated_zones >= 10,
  'many-systems': ({ systems }) => systems >= 3,
  'public-address': ({ at_gateway }) => at_gateway !== null && !isPrivateAddress(at_gateway),
  'many-names': ({ names }) => names >= 3,
  'many-users': ({ users }) => users >= 5,
}

/** Looks through a site's traffic, up to a collector's last event, for clients that speak for many. */
export async function checkClients(
  services: Services,
  { companyId, collectorId }: Origin,
  signal?: AbortSignal,
): Promise<void> {
  const db = forCompany(services.bulkDb, companyId)
  const startedAt = services.clock.now()
  const { rows: collectors } = await sql<{ id: string; kind: string; last: number | null }>`
    select id, kind, (
      select max(${milliseconds('last_at')}) from (
        select last_at from ${db.table('segments')} where collector_id = collectors.id
        union all select last_at from ${db.table('waiting_batches')} where collector_id = collectors.id
      ) as parts
    ) as last
    from ${db.table('collectors')}
    where site_id = (select site_id from ${db.table('collectors')} where id = ${collectorId})
  `.execute(db)
  const own = collectors.find(({ id }) => id === collectorId)
  const isUploaded = own?.kind === 'upload' || own?.kind === 'sample'
  const gateways = collectors.filter(({ kind }) => kind === 'gateway').map(({ id }) => id)
  const to = (own?.last ?? 0) + 1
  const from = to - (isUploaded ? UPLOADED_PERIOD : LIVE_PERIOD)
  const scope = { from, to, collectorIds: collectors.map(({ id }) => id) }
  const holders = await readHolders(db, scope)

  const counted = await withEvents(
    services,
    db,
    scope,
    async (reader) => {
      const isDns = sql`source in ('dns-packets', 'dns-queries')`
      const server = sql`coalesce(destination_address, destination)`
      const toServer = sql`destination_port = 53 and not ${isDns} and not inbound`
      return reader.query(sql<Counts>`
        with seen as (
          select distinct machine_id, client, time // ${sql.lit(HOUR)} as hour, ${isDns} as is_dns,
            list_contains(${gateways}, collector_id) as at_gateway,
            ${NAME_KEY} as name, ${PERSON} as person, ${SYSTEM} as system,
            case when ${toServer} then ${server} end as name_server,
            case when query_type in ('DNSKEY', 'DS') then domain end as zone
          from ${await withMachines(reader, holders, reader.events)} where not inbound
        ), hourly as (
          select machine_id, client, bool_and(is_dns) as only_dns, bool_or(at_gateway) as at_gateway,
            list_unique(list(name)) as names, list_unique(list(person)) as users,
            list_unique(list(name_server)) as name_servers, list_unique(list(zone)) as zones,
            list_unique(list(system)) as systems
          from seen group by machine_id, client, hour
        ), servers as (
          select ${server} as server, count(distinct client) as clients from ${reader.events}
          where ${toServer} and action is distinct from 'blocked'
            and coalesce(outcome, 'established') = 'established'
          group by 1
        )
        select machine_id as id, bool_and(only_dns) as only_dns,
          min(client) filter (where at_gateway) as at_gateway, max(names) as names,
          max(users) as users, max(name_servers) as name_servers, max(zones) as validated_zones,
          max(systems) as systems, coalesce(max(clients), 0) as dns_clients
        from hourly left join servers on server = client group by machine_id
      `)
    },
    signal,
  )
  const found = counted.map((counts) => ({
    id: counts.id,
    only_dns: counts.only_dns,
    signs: SHARED_SIGNS.filter((sign) => SIGNS[sign](counts)),
  }))

  await withCompanyLock(db, companyId, async (locked) => {
    // A quiet day does not show that a resolver has stopped being one, so signs add up.
    await sql`
      update machines set only_dns = found.only_dns,
        shared_signs = array(select distinct unnest(shared_signs || signs) order by 1)
      from json_to_recordset(${JSON.stringify(found)}::text::json)
        as found (id uuid, only_dns boolean, signs text[])
      where ${locked.owns('machines')} and machines.id = found.id
        and (machines.only_dns <> found.only_dns or not shared_signs @> signs)
    `.execute(locked)
    await locked
      .updateTable('collectors')
      .set({ clients_checked_at: startedAt })
      .where('id', '=', collectorId)
      .execute()
  })
  if (found.some(({ signs }) => signs.length > 0)) services.live.publish(companyId, ['incidents'])
}
