import { sql } from 'kysely'
import { isJudged, outsideTraffic } from '../../signals/context/outside.ts'
import type { Service } from '../../signals/context/ports.ts'
import type { Window } from '../../signals/detector.ts'

/** One machine's long connections to one destination. The port and bytes are the longest one's. */
export interface Held extends Service {
  machineId: string
  client: string
  target: string
  address: string | null
  /** When its first and its last record began. */
  first: number
  last: number
  connections: number
  seconds: number
  sent: number | null
  received: number | null
}

export const MIN_SECONDS = 600
/** Exporters cut a flow each minute or more, and the next record begins with the next packet. */
const SLICE = { minSeconds: 45, maxGap: 60_000 }

/** Other records that overlap by this many milliseconds are two logs of one connection. */
const SAME_CONNECTION = 300_000

/** A record that is a long connection, or may be a slice of one. */
export const IS_LONG = sql`duration >= if(source = 'netflow', ${SLICE.minSeconds}, ${MIN_SECONDS})`

export async function heldConnections(window: Window): Promise<Held[]> {
  const held = await window.query<Held>(sql`
    with records as (
      select machine_id, target, destination_port as port, protocol, time as began,
        max(client) as client, min(address) as address, bool_or(source = 'netflow') as is_flow,
        time + max(duration) * 1000 as ended,
        max(bytes_sent) as sent, max(bytes_received) as received
      from ${outsideTraffic(window)}
      where not is_dns and coalesce(outcome, 'established') = 'established'
        and action is distinct from 'blocked' and ${IS_LONG}
      group by machine_id, target, destination_port, protocol, time
    ), marked as (
      select *, coalesce(began - max(ended) over (
        partition by machine_id, target, port, protocol order by began
        rows between unbounded preceding and 1 preceding
      ) > if(is_flow, ${SLICE.maxGap}, ${-SAME_CONNECTION}), true) as is_new
      from records
    ), numbered as (
      select *, count(*) filter (is_new) over (
        partition by machine_id, target, port, protocol order by began
      ) as connection
      from marked
    ), connections as (
      select machine_id, target, port, protocol, arg_max(client, began) as client,
        min(address) as address, min(began) as first_began, max(began) as last_began,
        (max(ended) - min(began)) / 1000 as seconds,
        if(bool_or(is_flow), sum(sent), max(sent))::bigint as sent,
        if(bool_or(is_flow), sum(received), max(received))::bigint as received
      from numbered group by machine_id, target, port, protocol, connection
    )
    select machine_id as "machineId", target, address, port, protocol, seconds, sent, received,
      arg_max(client, last_began) over pair as client, count(*) over pair as connections,
      min(first_began) over pair as "first", max(last_began) over pair as "last"
    from connections where seconds >= ${MIN_SECONDS}
    window pair as (partition by machine_id, target)
    qualify row_number() over (
      partition by machine_id, target order by seconds desc, first_began, port, protocol
    ) = 1
    order by machine_id, target
  `)
  return held.filter(({ target }) => isJudged(window, target))
}
