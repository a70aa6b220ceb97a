import { sql } from 'kysely'
import { sourcesOf } from '../../intel/coverage/lists.ts'
import { INHERITED_AUTOPILOT } from '../../intel/indicators/inheritance.ts'
import { allowListVersionOf } from '../../intel/indicators/stored-allow-list.ts'
import { FETCHED_VERSION } from '../../intel/reference/current.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { prepared } from '../../platform/database/prepared.ts'
import type { Database } from '../../platform/database/tables.ts'

const COMPANY = sql.ref('companies.id')

/**
 * Those with Autopilot switched on and a gateway, in one query. Each has a stamp that changes with
 * whatever `ruleSources` reads.
 */
export async function findBlockingCompanies(db: Database): Promise<Map<number, string>> {
  const rows = await prepared(
    db,
    sql<{ id: number; stamp: string }>`
      select id, md5(concat_ws('|', billing_tier, ${FETCHED_VERSION}, ${allowListVersionOf(COMPANY)}, (
        select string_agg(concat_ws(' ', id, version, name), ',' order by id) from ${sourcesOf(COMPANY)}
      ))) as stamp
      from companies
      where id in (
          select company_id from ${tableAcrossCompanies('gateway_addresses')}
          union select company_id from ${tableAcrossCompanies('roaming_devices')}
        )
        and (autopilot_status or id in (select company_id from ${INHERITED_AUTOPILOT}))
    `,
  )
  return new Map(rows.map(({ id, stamp }) => [id, stamp]))
}
