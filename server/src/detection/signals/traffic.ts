import { sql, type RawBuilder } from 'kysely'
import { TEST_ADDRESS } from '../../../../src/contract/rules/test-contacts.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'

const IS_ADDRESS = sql`(contains(destination, ':') or regexp_full_match(destination, '[0-9.]+'))`

/**
 * Makes the table that detectors read, from events that have their `site_id` and `machine_id`.
 * It has the machines' own events, without test names, and these columns beside an event's:
 *
 * - `is_dns`: it is a look-up, and not a connection or a request;
 * - `address`: where a connection went, if that is known;
 * - `name`: the record's own, or else the one that the machine, or its site, knew the address by;
 * - `named_by`: `record`, `machine` or `site`, or null if there is no name;
 * - `target`: the name, or else the address.
 */
export async function loadTraffic(
  connection: Connection,
  events: RawBuilder<unknown>,
): Promise<RawBuilder<unknown>> {
  // An address's name is its commonest, and then the first in the alphabet, so order cannot matter.
  await connection.query(sql`
    create or replace temp table traffic as
    with own as materialized (
      select * exclude (inbound, inbound_inferred, client_mac, "user"),
        source in ('dns-queries', 'dns-packets') as is_dns,
        case when ${IS_ADDRESS} then destination else destination_address end as address,
        case when not ${IS_ADDRESS} then destination end as own_name
      from ${events}
      where not inbound and domain <> 'sonde.test' and destination <> ${TEST_ADDRESS}
    ), address_names as materialized (
      select site_id, machine_id, address, arg_min(own_name, (-uses, own_name)) as name from (
        select site_id, machine_id, address, own_name, count(*) as uses from (
          select site_id, machine_id, own_name,
            unnest(case when is_dns then answers else [address] end) as address
          from own where own_name is not null
        )
        where address in (select address from own where own_name is null)
        group by all
      ) group by all
    )
    select own.* exclude (own_name), coalesce(own_name, mine.name, ours.name) as name,
      case when own_name is not null then 'record' when mine.name is not null then 'machine'
        when ours.name is not null then 'site' end as named_by,
      coalesce(own_name, mine.name, ours.name, own.address) as target
    from own
    left join address_names as mine on mine.machine_id = own.machine_id and mine.address = own.address
    left join (
      select site_id, address, min(name) as name from address_names group by all
    ) as ours on ours.site_id = own.site_id and ours.address = own.address
  `)
  return sql`traffic`
}
