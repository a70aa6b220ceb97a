import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import { quarterOf } from '../ingest/quarters.ts'
import type { Detection } from './detector.ts'
import { firstQuarterBefore } from './rarity.ts'

/** Leaves out the detections whose destination too many of the company's machines contact. */
export async function withoutCommon(
  db: Database,
  companyId: number,
  detections: Detection[],
): Promise<Detection[]> {
  const questions = detections.flatMap(({ event, maxClients }, place) =>
    maxClients === undefined
      ? []
      : {
          place,
          destination: event.destination,
          client: event.client,
          at: new Date(event.time),
          first_quarter: firstQuarterBefore(event),
          last_quarter: quarterOf(event.time),
          max_clients: maxClients,
        },
  )
  if (questions.length === 0) return detections
  const { rows } = await sql<{ place: number }>`
    select place from json_to_recordset(${JSON.stringify(questions)}::json) as asked (
      place int, destination text, client inet, at timestamptz,
      first_quarter int, last_quarter int, max_clients int
    )
    where max_clients <= (
      select count(distinct seen.client) from sightings as seen
      where seen.company_id = ${companyId} and seen.destination = asked.destination collate "C"
        and seen.quarter between first_quarter and last_quarter
        and seen.first_at < asked.at and seen.client <> asked.client
    )
  `.execute(db)
  const common = new Set(rows.map((row) => row.place))
  return detections.filter((_, place) => !common.has(place))
}
