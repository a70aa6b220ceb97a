import { sql } from 'kysely'
import { DAY, MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { readSnapshot } from '../../traffic/events/read.ts'
import { takeSnapshot, type Snapshot } from '../../traffic/events/snapshot.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'
import { measure, type Measures } from './measure.ts'

/** An open page asks again at every batch, so the measures of this many events are kept a while. */
const COSTLY_EVENTS = 100_000
const KEPT_FOR = 5 * MINUTE

export interface Origins {
  live: string[]
  uploads: string[]
}

const keptMeasures = (): Map<string, { at: number; measures: Measures }> => new Map()

/** Measures the live collectors' last 24 hours, and these uploads whole. */
export async function measureRecent(
  services: Services,
  db: CompanyDb,
  { live, uploads }: Origins,
): Promise<Measures> {
  const now = services.clock.now().getTime()
  const kept = services.use(keptMeasures)
  for (const [key, { at }] of kept) if (now - at > KEPT_FOR) kept.delete(key)
  const key = [db.companyId, ...live, ...uploads].join()
  const known = kept.get(key)
  if (known) return known.measures

  const from = now - DAY
  async function take(): Promise<Snapshot> {
    const recent = await takeSnapshot(db, { from, collectorIds: live })
    const whole = await takeSnapshot(db, { collectorIds: uploads })
    return {
      paths: [...recent.paths, ...whole.paths],
      batches: [...recent.batches, ...whole.batches],
    }
  }
  const holders = await readHolders(db, uploads.length > 0 ? {} : { from })
  const measures = await readSnapshot(services, db, take, {}, async (reader) => {
    const isUpload = uploads.length > 0 ? sql`list_contains(${uploads}, collector_id)` : sql`false`
    const events = sql`(select * from ${await reader.withEnds()} where time >= ${from} or ${isUpload})`
    return measure(reader, await withMachines(reader, holders, events))
  })
  if (measures.logs.reduce((sum, { events }) => sum + events, 0) >= COSTLY_EVENTS) {
    kept.set(key, { at: now, measures })
  }
  return measures
}
