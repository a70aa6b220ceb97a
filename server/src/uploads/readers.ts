import type { DateOrder } from '../../../src/core/rules/date-order.ts'
import type { ContactType } from '../../../src/core/rules/threats.ts'
import { readLog } from '../formats/read-log.ts'
import type { Tally } from '../formats/tally.ts'
import type { Bytes } from '../formats/unpack.ts'
import { ingest } from '../ingest/ingest.ts'
import { matchPast } from '../ingest/match-past.ts'
import { readIndicators } from '../intel/read-indicators.ts'
import { addIndicatorSource } from '../intel/sources.ts'
import type { Services } from '../services.ts'
import type { StoredResult } from './tables.ts'

const SHOWN_REJECTIONS = 10

/** The collector that a file's contents will belong to. */
interface Owner {
  company_id: number
  id: string
  name: string
}

/** Sends a log down the road, batch by batch. */
export async function storeLog(
  services: Services,
  owner: Owner & { time_zone: string; date_order?: DateOrder | null },
  bytes: Bytes,
): Promise<StoredResult> {
  const { db, clock } = services
  const { company_id: companyId, id: collectorId } = owner
  const { batches, tally } = readLog(bytes, {
    timeZone: owner.time_zone,
    dateOrder: owner.date_order ?? undefined,
    now: clock.now().getTime(),
  })
  const stored = { events: 0, matches: 0 }
  let number = 0
  for await (const events of batches) {
    const receipt = await ingest(services, {
      companyId,
      collectorId,
      batchId: String(number++),
      events,
    })
    stored.events += receipt.events
    stored.matches += receipt.matches
  }
  const span = await db
    .selectFrom('event_spans')
    .where('company_id', '=', companyId)
    .where('collector_id', '=', collectorId)
    .select(['first_at', 'last_at'])
    .executeTakeFirst()
  return {
    ...resultOf(tally),
    ...stored,
    rejected: tally.rejected + tally.events - stored.events,
    first_event_at: span?.first_at.toISOString() ?? null,
    last_event_at: span?.last_at.toISOString() ?? null,
  }
}

/** Adds a list's indicators, then matches them against what is already stored. */
export async function storeIndicators(
  services: Services,
  owner: Owner & { threat_type: ContactType },
  bytes: Bytes,
): Promise<StoredResult> {
  const { company_id: companyId, id, name } = owner
  const { batches, tally } = readIndicators(bytes, { defaultThreat: owner.threat_type })
  const { indicators } = await addIndicatorSource(
    services,
    companyId,
    { id, name, collectorId: id },
    batches,
  )
  return { ...resultOf(tally), indicators, matches: await matchPast(services, companyId) }
}

function resultOf(tally: Tally): StoredResult {
  return {
    format: tally.format ?? null,
    events: 0,
    indicators: 0,
    matches: 0,
    skipped: tally.ignored,
    rejected: tally.rejected,
    rejections: tally.rejections
      .slice(0, SHOWN_REJECTIONS)
      .map(({ line, reason }) => ({ line, reason })),
    first_event_at: null,
    last_event_at: null,
  }
}
