import { sql, type RawBuilder, type Selectable } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { bucketStarts } from '../../../src/core/rules/buckets.ts'
import { DAY } from '../../../src/core/rules/wall-clock.ts'
import { MAX_RANGE_DAYS } from '../../../src/core/wire/activity.ts'
import type { IncidentDetail, IncidentEvidence } from '../../../src/core/wire/incident-detail.ts'
import type { Tables } from '../database/tables.ts'
import type { Reader } from './reader.ts'
import type { IncidentRow } from './tables.ts'

const MAX_EVIDENCE = 50
const WITHHELD = msg(
  'Found from behaviour. Your plan does not include the details, which identify the machine',
)

function findingsOf({ company_id, adversary, sample }: IncidentRow): RawBuilder<unknown> {
  return sql`findings where company_id = ${company_id} and adversary = ${adversary} and sample = ${sample}`
}

export async function readEvidence(
  reader: Reader,
  incident: IncidentRow,
): Promise<IncidentEvidence[]> {
  const { seesEndpoints, translate } = reader
  const key = sql`evidence ->> 'kind', source_id ${seesEndpoints ? sql`, client` : sql``}`
  const { rows } = await sql<Selectable<Tables['findings']>>`
    select * from (
      select distinct on (${key}) * from ${findingsOf(incident)} order by ${key}, at desc
    ) as latest order by at desc limit ${MAX_EVIDENCE}
  `.execute(reader.db)
  return rows.map((row) => {
    const { kind, reason, facts } = row.evidence
    const { threat_type, confirmed, found_afterwards, client, destination } = row
    const shared = { kind, threat_type, confirmed, found_afterwards, at: row.at.toISOString() }
    if (seesEndpoints) return { ...shared, reason: translate(reason), facts, client, destination }
    const isAnonymous = kind === 'indicator' || client === null
    return {
      ...shared,
      reason: translate(isAnonymous ? reason : WITHHELD),
      facts: {},
      client: null,
      destination: null,
    }
  })
}

/** Contacts from before the longest range that can be drawn are counted in the first bucket. */
export async function readTimeline(
  { db }: Reader,
  incident: IncidentRow,
  timeZone: string,
): Promise<IncidentDetail['timeline']> {
  const to = incident.last_at.getTime() + 1
  const from = Math.max(incident.first_at.getTime(), to - MAX_RANGE_DAYS * DAY)
  const starts = bucketStarts({ from, to }, timeZone).map((start) => new Date(start).toISOString())
  const { rows } = await sql<{ bucket: number; count: number }>`
    select greatest(width_bucket(at, ${starts}::timestamptz[]), 1) - 1 as bucket, sum(events) as count
    from ${findingsOf(incident)} group by 1
  `.execute(db)
  const counts = new Map(rows.map(({ bucket, count }) => [bucket, count]))
  return starts.map((datetime, bucket) => ({ datetime, count: counts.get(bucket) ?? 0 }))
}
