import { bucketStarts, type TimeRange } from '../../../src/core/rules/buckets.ts'
import { getActivity, getTraffic } from '../../../src/core/wire/activity.ts'
import type { Database } from '../database/tables.ts'
import type { Feature } from '../feature.ts'
import { checkFields } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { distribute, readDayCounts, totalOf, type DayCounts } from './distribution.ts'
import { readIncidentCounts } from './incident-counts.ts'
import { readLabelledCounts } from './labelled-counts.ts'
import { readRange } from './range.ts'
import { timeZoneProblem } from './time-zone.ts'

async function readCounts(
  db: Database,
  companyId: number,
  range: TimeRange,
  labels?: string[] | null,
): Promise<DayCounts[]> {
  const events = labels?.length
    ? readLabelledCounts(db, companyId, range, labels)
    : readDayCounts(db, companyId, range)
  return [...(await events), ...(await readIncidentCounts(db, companyId, range, labels))]
}

const activity = route(
  getActivity,
  { access: 'user', reads: true },
  async ({ services, company, body }) => {
    const range = readRange(body)
    checkFields({ timezone: timeZoneProblem(body.timezone) })
    const starts = bucketStarts(range, body.timezone)
    const rows = await readCounts(services.db, company.id, range, body.labels)
    return {
      activity: distribute(rows, range, starts).map((distribution, index) => ({
        datetime: new Date(starts[index] ?? range.from).toISOString(),
        distribution,
      })),
    }
  },
)

const traffic = route(
  getTraffic,
  { access: 'user', reads: true },
  async ({ services, company, body }) => {
    const { db } = services
    const range = readRange(body)
    const rows = await readCounts(db, company.id, range, body.labels)
    const span = await db
      .selectFrom('event_spans')
      .where('company_id', '=', company.id)
      .select(({ fn }) => [
        fn.min<Date | null>('first_at').as('first'),
        fn.max<Date | null>('last_at').as('last'),
      ])
      .executeTakeFirstOrThrow()
    const sample = await db
      .selectFrom('collectors')
      .where('company_id', '=', company.id)
      .where('kind', '=', 'sample')
      .select('id')
      .executeTakeFirst()
    const ownRows = rows.filter((row) => !row.sample)
    return {
      totals: totalOf(ownRows, range),
      totals_with_sample: totalOf(rows, range),
      first_event_at: span.first?.toISOString() ?? null,
      latest_event_at: span.last?.toISOString() ?? null,
      sample_loaded: sample !== undefined,
    }
  },
)

export const feature: Feature = { routes: [activity, traffic] }
