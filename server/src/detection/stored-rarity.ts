import { sql, type RawBuilder } from 'kysely'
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
  const questions = detections.flatMap(({ event, maxClients, domain }, place) =>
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
          domain: domain?.name,
          max_domain_clients: domain?.maxClients,
        },
  )
  if (questions.length === 0) return detections
  const othersAt = (destinations: RawBuilder<unknown>): RawBuilder<unknown> => sql`(
    select count(distinct seen.client) from sightings as seen
    where seen.company_id = ${companyId} and ${destinations}
      and seen.quarter between first_quarter and last_quarter
      and seen.first_at < asked.at and seen.client <> asked.client
  )`
  // No index serves this, so it is asked last, of the few that are still thought rare.
  const underDomain = sql`right('.' || seen.destination, length(domain) + 1) = ('.' || domain) collate "C"`
  const { rows } = await sql<{ place: number }>`
    select place from json_to_recordset(${JSON.stringify(questions)}::json) as asked (
      place int, destination text, client inet, at timestamptz,
      first_quarter int, last_quarter int, max_clients int, domain text, max_domain_clients int
    )
    where case
      when max_clients <= ${othersAt(sql`seen.destination = asked.destination collate "C"`)} then true
      when domain is null then false
      else max_domain_clients <= ${othersAt(underDomain)}
    end
  `.execute(db)
  const common = new Set(rows.map((row) => row.place))
  return detections.filter((_, place) => !common.has(place))
}
