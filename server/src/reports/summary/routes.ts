import type { Distribution } from '../../../../src/contract/api/activity.ts'
import { getSummary, type SummaryTotals } from '../../../../src/contract/api/summary.ts'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import { CONTACT_TYPES } from '../../../../src/contract/rules/threats.ts'
import { readAffected, type Affected } from '../../incidents/read/affected.ts'
import { readerOf, type Reader } from '../../incidents/read/reader.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import { readRange } from '../../traffic/store/range.ts'
import { readEventCounts, totalOf } from '../activity/distribution.ts'
import { readCoverage } from '../coverage/coverage.ts'
import { readAttention } from './attention.ts'
import { readLatestData } from './data-span.ts'
import { readIncidentFigures } from './incident-figures.ts'
import { previousRange, wholeQuarters } from './previous-range.ts'
import { readTopAdversaries, readTopEndpoints } from './top-lists.ts'

async function readTraffic(
  { services, db }: Reader,
  range: TimeRange,
  labels: string[],
): Promise<Distribution> {
  return totalOf(await readEventCounts(services, db, { range, labels }))
}

function totalsOf(traffic: Distribution, affected: Affected): SummaryTotals {
  return {
    events: traffic.All,
    threat_contacts: traffic.TotalThreats,
    affected_endpoints: affected.endpoints.length,
  }
}

const summary = route(getSummary, { access: 'user', reads: true }, async (call) => {
  const range = wholeQuarters(readRange(call.body))
  const before = previousRange(range, call.services.clock.now().getTime())
  const labels = call.body.labels ?? []
  const reader = await readerOf(call)
  // Read first: matching that ends meanwhile must not make earlier figures look complete.
  const coverage = await readCoverage(call.services, call.company.id, range)
  const affected = await readAffected(reader, range, labels)
  const traffic = await readTraffic(reader, range, labels)
  return {
    totals: totalsOf(traffic, affected),
    previous: totalsOf(
      await readTraffic(reader, before, labels),
      await readAffected(reader, before, labels),
    ),
    contacts: Object.fromEntries(CONTACT_TYPES.map((type) => [type, traffic[type]])),
    ...(await readIncidentFigures(reader, range, labels)),
    attention: await readAttention(reader, labels),
    top_endpoints: reader.seesEndpoints ? await readTopEndpoints(reader, affected) : null,
    top_adversaries: await readTopAdversaries(reader, affected),
    ...(await readLatestData(call.db)),
    coverage,
  }
})

export const summaryRoutes: Route[] = [summary]
