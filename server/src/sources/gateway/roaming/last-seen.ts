import { sql } from 'kysely'
import type { Services } from '../../../platform/services/services.ts'
import { forCompany } from '../../../tenancy/companies/company-db.ts'
import type { Batch } from '../gateway-queue.ts'

/** Notes which devices a stored batch heard from. It runs no statement if it has none of theirs. */
export async function noteDevices(services: Services, batch: Batch): Promise<void> {
  const latest = new Map<string, number>()
  for (const { clientName, time } of batch.events) if (clientName) latest.set(clientName, time)
  if (latest.size === 0) return
  const db = forCompany(services.db, batch.companyId)
  const times = [...latest.values()].map((time) => new Date(time).toISOString())
  // A query that waited while the secret was replaced does not show that the new one works.
  const { rows } = await sql`
    update roaming_devices set last_seen_at = seen.at
    from unnest(${[...latest.keys()]}::text[], ${times}::timestamptz[]) as seen (device, at)
    where ${db.owns('roaming_devices')} and collector_id = ${batch.collectorId}
      and name = seen.device and issued_at <= seen.at
      and (last_seen_at is null or last_seen_at <= seen.at - interval '1 minute')
    returning id
  `.execute(db)
  if (rows.length > 0) services.live.publish(batch.companyId, ['collectors'])
}
