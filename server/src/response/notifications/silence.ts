import { sql } from 'kysely'
import { SILENT_AFTER } from '../../../../src/contract/rules/collector-state.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { alertOfSilences, type Silence } from './health.ts'

/** A silence is known by when it began, so of any number of processes only one records it. */
async function recordSilences({ db, clock }: Services): Promise<Silence[]> {
  const now = clock.now()
  const { rows } = await sql<Silence>`
    insert into silences as stored (company_id, collector_id, silent_since, notified_at)
    select company_id, id, last_seen_at, ${now}::timestamptz from ${tableAcrossCompanies('collectors')}
    where kind in ('gateway', 'appliance', 'custom') and retired_at is null
      and last_seen_at <= ${new Date(now.getTime() - SILENT_AFTER)}
      and not exists (
        select from ${tableAcrossCompanies('silences')}
        where (company_id, collector_id) = (collectors.company_id, collectors.id)
          and silent_since >= collectors.last_seen_at
      )
    for share skip locked
    on conflict (company_id, collector_id) do update
      set id = excluded.id, silent_since = excluded.silent_since,
        notified_at = excluded.notified_at, read = false, ended = false
      where stored.silent_since < excluded.silent_since
    returning company_id, collector_id as id, silent_since as last_seen_at, (
      select name from ${tableAcrossCompanies('collectors')}
      where (collectors.company_id, collectors.id) = (stored.company_id, stored.collector_id)
    ) as name
  `.execute(db)
  return rows
}

/** Raises a notification and alerts for each collector that has fallen silent. Returns how many. */
export async function notifyOfSilences(services: Services): Promise<number> {
  const rows = await services.db.transaction().execute(async (db) => {
    const silences = await recordSilences({ ...services, db })
    await alertOfSilences({ ...services, db }, silences)
    return silences
  })
  for (const companyId of new Set(rows.map((row) => row.company_id))) {
    services.live.publish(companyId, ['notifications', 'collectors'])
  }
  return rows.length
}

/** Marks the silences that have ended, so that open pages stop warning of them. */
export async function noteRecoveries({ db, live }: Services): Promise<void> {
  const { rows } = await sql<{ company_id: number }>`
    update ${tableAcrossCompanies('silences')} set ended = true
    from ${tableAcrossCompanies('collectors')}
    where (collectors.company_id, collectors.id) = (silences.company_id, collector_id)
      and not ended and last_seen_at > silent_since
    returning silences.company_id
  `.execute(db)
  for (const row of rows) live.publish(row.company_id, ['notifications'])
}
