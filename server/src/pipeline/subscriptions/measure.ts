import { sql } from 'kysely'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Measure } from '../../tenancy/marketplace/settings.ts'
import { withEvents } from '../../traffic/events/read.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'

/** What live collectors recorded in a period. Uploads and the sample are not charged for. */
export async function measureUsage(
  services: Services,
  db: CompanyDb,
  from: number,
  to: number,
): Promise<Record<Measure, number>> {
  const live = await db
    .selectFrom('collectors')
    .select('id')
    .where('kind', 'not in', ['upload', 'sample'])
    .execute()
  if (live.length === 0) return { machines: 0, events: 0, thousand_events: 0 }

  const scope = { from, to, collectorIds: live.map(({ id }) => id) }
  const holders = await readHolders(db, scope)
  const [counts] = await withEvents(services, db, scope, async (reader) =>
    reader.query(sql<{ machines: number; events: number }>`
      select count(distinct machine_id)::double as machines, coalesce(sum("count"), 0)::double as events
      from ${await withMachines(reader, holders, reader.events)}
    `),
  )
  const { machines = 0, events = 0 } = counts ?? {}
  return { machines, events, thousand_events: Math.floor(events / 1000) }
}
