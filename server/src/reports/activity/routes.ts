import { getActivity, getTraffic } from '../../../../src/contract/api/activity.ts'
import { bucketStarts } from '../../../../src/contract/rules/buckets.ts'
import { readerOf, requireEndpoints } from '../../incidents/read/reader.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { timeZoneProblem } from '../../tenancy/companies/time-zone.ts'
import { readRange } from '../../traffic/store/range.ts'
import {
  distribute,
  readEventCounts,
  totalOf,
  type BucketCount,
  type CountsQuery,
} from './distribution.ts'
import { readIncidentCounts } from './incident-counts.ts'

async function readCounts(
  services: Services,
  db: CompanyDb,
  query: CountsQuery,
): Promise<BucketCount[]> {
  const events = await readEventCounts(services, db, query)
  return [...events, ...(await readIncidentCounts(db, query))]
}

const activity = route(getActivity, { access: 'user', reads: true }, async (call) => {
  const { db, body } = call
  if (body.labels?.length) requireEndpoints(await readerOf(call))
  const range = readRange(body)
  checkFields({ timezone: timeZoneProblem(body.timezone) })
  const starts = bucketStarts(range, body.timezone)
  const rows = await readCounts(call.services, db, { range, starts, labels: body.labels })
  return {
    activity: distribute(rows, starts.length).map((distribution, index) => ({
      datetime: new Date(starts[index] ?? range.from).toISOString(),
      distribution,
    })),
  }
})

const traffic = route(getTraffic, { access: 'user', reads: true }, async (call) => {
  const { db, body } = call
  if (body.labels?.length) requireEndpoints(await readerOf(call))

  const range = readRange(body)
  // Together, since each query waits its turn on a busy server.
  const [rows, span, sample] = await Promise.all([
    readCounts(call.services, db, { range, labels: body.labels }),
    db
      .selectFrom('event_spans')
      .select(({ fn }) => [
        fn.min<Date | null>('first_at').as('first'),
        fn.max<Date | null>('last_at').as('last'),
      ])
      .executeTakeFirstOrThrow(),
    db.selectFrom('collectors').where('kind', '=', 'sample').select('id').executeTakeFirst(),
  ])
  const ownRows = rows.filter((row) => !row.sample)
  return {
    totals: totalOf(ownRows),
    totals_with_sample: totalOf(rows),
    first_event_at: span.first?.toISOString() ?? null,
    latest_event_at: span.last?.toISOString() ?? null,
    sample_loaded: sample !== undefined,
  }
})

export const activityRoutes: Route[] = [activity, traffic]
