import { sql } from 'kysely'
import type { Window } from '../../signals/detector.ts'

/** With fewer different names, nothing can be told from them. */
export const MIN_NAMES = 15
/** From this many names of its own, a machine counts as sending to the domain too. */
const MIN_PEER_NAMES = 5
const SAMPLE = 2000
/** Retries, and copies from another collector, come sooner than this. */
const REPEAT_MS = 60_000
/** Names asked for in the same instant decide who follows only if no others do. */
const TIE_WEIGHT = 1e-6
const HOST_QUERIES = ['A', 'AAAA', 'HTTPS', 'SVCB']

/** What one machine asked of one domain. The counts are of different names. */
export interface Sender {
  machineId: string
  zone: string
  client: string
  first: number
  last: number
  names: number
  characters: number
  repeated: number
  missing: number
  /** Asked for with a record type that gives no address. */
  forData: number
  /** Those that the machine also connected to. */
  visited: number
  queryTypes: string[]
  /** The machines that send the domain names of their own, and those that ask for any. */
  senders: number
  users: number
  /** All that look anything up. */
  machines: number
  /** The first names in order, without the domain. */
  subdomains: string[]
  /** When each name was first asked for, in order. */
  times: number[]
}

type Totals = Omit<Sender, 'subdomains' | 'times'> & { id: number }

/** Reverse look-ups and multicast DNS go to nobody's own name server. */
async function busyDomains({ query, traffic }: Window): Promise<string[]> {
  const busy = await query<{ domain: string }>(sql`
    select distinct domain from ${traffic}
    where is_dns and domain not in ('in-addr.arpa', 'ip6.arpa') and not ends_with(domain, '.local')
    group by machine_id, domain having count(distinct destination) >= ${MIN_NAMES}
  `)
  return busy.map(({ domain }) => domain)
}

/** Makes `tunnel_names`. */
async function loadNames({ query, traffic, reference }: Window, domains: string[]): Promise<void> {
  const suffixes = domains.filter((domain) => reference.siteOf(`a.${domain}`).domain !== domain)
  await query(sql`
    create or replace temp table tunnel_names as
    select machine_id, destination as name,
      case when domain in (select unnest(${suffixes}))
        then regexp_extract(destination, '([^.]+[.]){2}[^.]+$') else domain end as zone,
      min(time) as first, max(last_time) as last, max(client) as client,
      bool_or(response_code = 'NXDOMAIN') as is_missing,
      min(query_type) filter (not list_contains(${HOST_QUERIES}, query_type)) as data_type
    from ${traffic} where is_dns and domain in (select unnest(${domains}))
    group by machine_id, destination, domain having zone not in ('', destination)
  `)
}

/**
 * Makes `tunnel_senders`. A resolver asks for the same names as its client, a moment later, so
 * whoever mostly follows is left out. Where the clock is too coarse to tell, the resolver is the
 * one that asks for more domains.
 */
async function loadSenders({ query, traffic }: Window): Promise<void> {
  await query(sql`
    create or replace temp table tunnel_senders as
    with breadth as (
      select machine_id, count(distinct domain) as domains from ${traffic} where is_dns group by all
    ), shared as (
      select name, arg_min(machine_id, (first, domains, machine_id)) as leader,
        case when min(first) < max(first) then 1 else ${TIE_WEIGHT} end as weight
      from tunnel_names join breadth using (machine_id)
      where name in (select name from tunnel_names group by name having count(*) > 1)
      group by name
    ), connected as (
      select distinct machine_id, name, true as is_visited from ${traffic}
      where not is_dns and name is not null
    ), totals as (
      select machine_id, zone, arg_max(client, (last, client)) as client,
        min(first) as first, max(last) as last, count(*) as names,
        sum(length(name) - length(zone) - 1)::bigint as characters,
        count(*) filter (last - first > ${REPEAT_MS}) as repeated,
        count(*) filter (is_missing) as missing, count(data_type) as "forData",
        count(is_visited) as visited,
        coalesce(list_sort(list(distinct data_type) filter (data_type is not null)), [])
          as "queryTypes",
        count(leader) > count(*) / 5
          and sum(case when leader = machine_id then -weight else weight end) > 0 as follows
      from tunnel_names left join shared using (name) left join connected using (machine_id, name)
      group by machine_id, zone
    )
    select *, row_number() over (order by zone, machine_id) as id,
      count(*) filter (not follows and names >= ${MIN_PEER_NAMES}) over (partition by zone)
        as senders,
      count(*) over (partition by zone) as users, (select count(*) from breadth) as machines
    from totals qualify not follows and names >= ${MIN_NAMES}
  `)
}

/** Each machine that asked for many names under one domain. No query may run until the last. */
export async function* sendersIn(window: Window): AsyncGenerator<Sender> {
  const domains = await busyDomains(window)
  if (domains.length === 0) return
  await loadNames(window, domains)
  await loadSenders(window)
  const totals = await window.query<Totals>(
    sql`select * exclude (machine_id, follows), machine_id as "machineId" from tunnel_senders`,
  )
  const byId = new Map(totals.map((row) => [row.id, row]))
  const chunks = window.stream<{ id: number; time: number; name: string }>(sql`
    select id, asked.first as time, name
    from tunnel_names as asked join tunnel_senders using (machine_id, zone) order by id, time, name
  `)
  let subdomains: string[] = []
  let times: number[] = []
  for await (const rows of chunks) {
    for (const { id, time, name } of rows) {
      const sender = byId.get(id)
      if (!sender) continue
      if (times.push(time) <= SAMPLE) subdomains.push(name.slice(0, -sender.zone.length - 1))
      if (times.length < sender.names) continue
      yield { ...sender, subdomains, times }
      subdomains = []
      times = []
    }
  }
}
