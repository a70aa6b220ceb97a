import { sql } from 'kysely'
import type { Window } from '../../signals/detector.ts'
import { BREAK_IN_PORTS, FIRST_EPHEMERAL_PORT, LAST_LOW_PORT, PING } from './ports.ts'

const MIN_HOSTS = 10
const MIN_PORTS = 15
/** Replies to a client's rising ports hit high service ports by chance, but never low ones. */
const MIN_LOW_PORTS = 5
/** More than this is a conversation, whatever the log says of its outcome. */
const MAX_PROBE_BYTES = 2000
/** Retries, and copies from another collector, come sooner than this. */
const ROUND_MS = 120_000

const PRIVATE = String.raw`^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|f[cd]\w\w:)`
/** Unspecified, loopback, link-local, multicast and broadcast. */
const NO_OTHER_HOST = String.raw`^((0|127|169\.254|22[4-9]|2[3-5]\d)\.|::1?$|(fe80|ff\w\w):)`

/** The hosts that a machine tried on one port, or the ports that it tried on one host. */
export interface Spread {
  machineId: string
  client: string
  first: number
  last: number
  size: number
  /** Of these, how many failed or answered. A log may say neither. */
  failed: number
  answered: number
  /** How many it came back to later, and how many again and again. */
  revisited: number
  polled: number
  /** The most that it began within one minute. */
  peak: number
}

export interface Sweep extends Spread {
  port: number
  isInside: boolean
  /** How many of the addresses follow directly on another. */
  adjacent: number
  /** It tried the first and the last address of a /24, which are no host's. */
  hasEdges: boolean
  /** How many other ports it called outside, each on a host or two. */
  scatteredPorts: number
}

export interface PortScan extends Spread {
  host: string
  breakInPorts: number
  lowPorts: number
}

const IS_CONNECTION = sql`source in ('netflow', 'firewall-log')`

/** A condition on aggregates of the traffic. */
export const HAS_ENOUGH_PROBES = sql<boolean>`count(*) filter (${IS_CONNECTION}) >= ${MIN_HOSTS}`

/**
 * Makes `probes`, with a row for each machine, host and port. A network with public addresses is
 * taken to be the machine's /16. A host outside that the machine knew by name was not guessed.
 */
export async function loadProbes({ query, traffic }: Window): Promise<void> {
  await query(sql`
    create or replace temp table probes as
    select *, not is_answered and has_failed as is_failed from (
      select machine_id, address,
        case when protocol = 'icmp' then ${PING} else destination_port end as port,
        max(client) as client, min(target) as target,
        min(time) as first, max(time) as last,
        count(distinct time // ${ROUND_MS}) as rounds,
        bool_or(regexp_matches(address, ${PRIVATE})
          or starts_with(address, split_part(client, '.', 1) || '.' || split_part(client, '.', 2) || '.'))
          as is_inside,
        bool_or(coalesce(named_by <> 'site', false)) as is_named,
        bool_or(coalesce(action is distinct from 'blocked' and coalesce(
          outcome = 'established', bytes_received > 0, bytes > ${MAX_PROBE_BYTES}), false))
          as is_answered,
        bool_or(coalesce(action = 'blocked' or outcome <> 'established' or bytes_received = 0, false))
          as has_failed
      from ${traffic}
      where ${IS_CONNECTION} and not regexp_matches(address, ${NO_OTHER_HOST})
      group by 1, 2, 3
    ) where port is not null
  `)
}

/** Whether any machine tried enough hosts on a port, and enough ports on a host. */
export async function widest({ query }: Window): Promise<{ hosts: boolean; ports: boolean }> {
  const [found] = await query(sql<{ hosts: boolean; ports: boolean }>`
    select
      exists (select 1 from probes where ${IS_GUESSED} group by machine_id, port
        having count(*) >= ${MIN_HOSTS}) as hosts,
      exists (select 1 from probes group by machine_id, address
        having count(*) >= ${MIN_PORTS}) as ports
  `)
  return found ?? { hosts: false, ports: false }
}

const SPREAD = sql`
  machine_id as "machineId", arg_max(client, (last, client)) as client,
  count(*) as size, count(*) filter (is_failed) as failed,
  count(*) filter (is_answered) as answered,
  count(*) filter (last - first >= ${ROUND_MS}) as revisited,
  count(*) filter (rounds >= 3) as polled, max(in_minute) as peak
`
const IS_BREAK_IN = sql`list_contains(${BREAK_IN_PORTS}, port)`
export const IS_GUESSED = sql`(is_inside or not is_named)`

/** Many hosts outside are ordinary, unless they fail or the port is one to break in by. */
export function sweepsIn({ query }: Window): Promise<Sweep[]> {
  return query<Sweep>(sql`
    with wide as (
      select machine_id, port, is_inside from probes where ${IS_GUESSED} group by all
      having count(*) >= ${MIN_HOSTS}
        and (is_inside or ${IS_BREAK_IN} or count(*) filter (is_failed) >= count(*) / 2)
    ), hosts as (
      select *, regexp_replace(address, '[^.:]*$', '') as network,
        try_cast(case when contains(address, ':') then '0x' else '' end
          || regexp_extract(address, '[^.:]*$') as integer) as number
      from probes semi join wide using (machine_id, port, is_inside) where ${IS_GUESSED}
    ), placed as (
      select *,
        number - lag(number) over (partition by machine_id, port, network order by number) as step,
        count(*) over (partition by machine_id, port, is_inside, first // 60000) as in_minute
      from hosts
    ), scattered as (
      select machine_id, least(count(*), count(distinct address)) as ports from (
        select machine_id, min(address) as address from probes
        where not is_inside and port > ${LAST_LOW_PORT}
        group by machine_id, port having count(*) <= 2
      ) group by machine_id
    )
    select ${SPREAD}, min(first) as first, max(last) as last,
      port, is_inside as "isInside", count(*) filter (step = 1) as adjacent,
      list_has_any(
        list(network) filter (ends_with(address, '.0')),
        list(network) filter (ends_with(address, '.255'))
      ) is true as "hasEdges",
      coalesce(max(ports), 0) as "scatteredPorts"
    from placed left join scattered using (machine_id)
    group by machine_id, port, is_inside order by machine_id, port, is_inside
  `)
}

/**
 * A machine may also use the server that it scans, hours before or after. So the ports that failed
 * and were not tried again, if they are most of them, say when the scan ran.
 */
export function portScansIn({ query }: Window): Promise<PortScan[]> {
  return query<PortScan>(sql`
    with tried as (
      select * from probes where port <> ${PING} and port < ${FIRST_EPHEMERAL_PORT}
    ), wide as (
      select machine_id, address from tried group by all
      having count(*) >= ${MIN_PORTS} and count(*) filter (port <= ${LAST_LOW_PORT}) >= ${MIN_LOW_PORTS}
    ), marked as (
      select *, is_failed and last - first < ${ROUND_MS} as is_miss,
        count(*) over (partition by machine_id, address, first // 60000) as in_minute
      from tried semi join wide using (machine_id, address)
    ), spans as (
      select machine_id, address,
        min(first) filter (is_miss) - ${ROUND_MS} as earliest,
        max(last) filter (is_miss) + ${ROUND_MS} as latest
      from marked group by all having count(*) filter (is_miss) >= count(*) / 2
    )
    select ${SPREAD},
      coalesce(min(first) filter (first >= earliest), min(first)) as first,
      coalesce(max(last) filter (last <= latest), max(last)) as last,
      address as host, count(*) filter (${IS_BREAK_IN}) as "breakInPorts",
      count(*) filter (port <= ${LAST_LOW_PORT}) as "lowPorts"
    from marked left join spans using (machine_id, address)
    group by machine_id, address order by machine_id, address
  `)
}
