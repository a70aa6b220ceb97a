import { sql } from 'kysely'
import type { IncidentFeedEntry } from '../../../../src/contract/api/incident-queue.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { describeIncidents } from './describe.ts'
import { inReach, OWNER, type QueueCall } from './in-reach.ts'

const NUMBERED_AT_ONCE = 2000
const CHANGES = tableAcrossCompanies('incident_changes', 'changes')

type Row = Pick<IncidentFeedEntry, 'change' | 'actor' | 'text' | 'company' | 'incident_id'> & {
  position: number
  at: Date
}

interface Numbered {
  /** No change will be given this position or an earlier one. */
  last: number
  isComplete: boolean
}

/**
 * Gives committed changes their positions. Ids would not do as a cursor: a long transaction can
 * commit a low one after a reader has passed it. Positions follow the clock, in microseconds, so
 * that a cursor from after a restored backup still misses nothing.
 */
export function numberChanges(call: QueueCall): Promise<Numbered> {
  const { db, clock } = call.services
  return db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('incident changes'))`.execute(transaction)
    const { rows } = await sql<{ start: number; count: number }>`
      with ${inReach(call)}, waiting as (
        select id from ${CHANGES}
        where position is null and company_id = any(array(select company_id from in_reach))
        order by id limit ${NUMBERED_AT_ONCE} for update skip locked
      ), reserved as materialized (
        select setval(
          'incident_change_positions',
          greatest(last_value, ${clock.now().getTime() * 1000}::bigint) + count
        ) - count as start, count
        from incident_change_positions, (select count(*) from waiting) as counted
      ), numbered as (
        update ${CHANGES} set position = start + rank
        from reserved, (select id, row_number() over (order by id) as rank from waiting) as ranked
        where changes.id = ranked.id
      )
      select * from reserved
    `.execute(transaction)
    const [{ start = 0, count = 0 } = {}] = rows
    return { last: start + count, isComplete: count < NUMBERED_AT_ONCE }
  })
}

/** The numbered changes after a position, each with its incident as it is now. */
export async function readChanges(
  call: QueueCall,
  { after, limit, sample }: { after: number; limit: number; sample: boolean },
): Promise<IncidentFeedEntry[]> {
  const { rows } = await sql<Row>`
    with ${inReach(call)}, page as (
      select next.*, ${OWNER} as company from in_reach, lateral (
        select position, incident_id, at, change, history_id from ${CHANGES}
        where company_id = in_reach.company_id and position > ${after} and (${sample} or not sample)
        order by position limit ${limit}
      ) as next order by position limit ${limit}
    )
    select page.*, actor, text from page left join lateral (
      select actor, text from ${tableAcrossCompanies('incident_history')}
      where (company_id, incident_id, id) = ((company ->> 'id')::integer, page.incident_id, history_id)
      offset 0
    ) as entry on true order by position
  `.execute(call.services.db)
  const keys = new Map(
    rows.map(({ company, incident_id: id }) => [id, { company_id: company.id, id }]),
  )
  const incidents = await describeIncidents(call, [...keys.values()])
  return rows.map(({ position, at, change, actor, text, company, incident_id }) => ({
    cursor: String(position),
    at: at.toISOString(),
    change,
    actor,
    own: actor === call.caller.label,
    text,
    company,
    incident_id,
    incident: incidents.get(incident_id) ?? null,
  }))
}
