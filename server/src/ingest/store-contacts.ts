import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Match } from '../intel/indicator.ts'
import { notifyOfContacts } from '../notifications/notify.ts'
import { addDayCounts, type QuarterCount } from './day-counts.ts'
import type { NetworkEvent } from './event.ts'
import { quarterOf } from './quarters.ts'

export interface ThreatContact {
  collectorId: string
  event: Omit<NetworkEvent, 'source'> & Partial<Pick<NetworkEvent, 'source'>>
  match: Match
  /** How many events it stands for. */
  events: number
  foundAfterwards: boolean
}

/** Stores the contacts, counts them on the timeline and raises their notifications. */
export async function storeContacts(
  db: Database,
  companyId: number,
  contacts: readonly ThreatContact[],
  now: Date,
): Promise<void> {
  if (contacts.length === 0) return
  const rows = contacts.map(rowOf)
  const stored = await sql<{ id: number }>`
    with samples as (select id from collectors where company_id = ${companyId} and kind = 'sample')
    insert into contacts (
      company_id, collector_id, source_id, at, quarter, client, client_name, destination,
      adversary, threat_type, evidence, events, test, found_afterwards, sample
    )
    select ${companyId}::int, found.*,
      exists (select from samples where id = collector_id or id::text = source_id)
    from json_to_recordset(${JSON.stringify(rows)}::json) as found (
      collector_id uuid, source_id text, at timestamptz, quarter int, client inet,
      client_name text, destination text, adversary text, series text, evidence jsonb,
      events int, test boolean, found_afterwards boolean
    )
    returning id
  `.execute(db)
  await addDayCounts(db, companyId, rows)
  const ids = stored.rows.map((row) => row.id)
  await notifyOfContacts(db, companyId, ids, now)
}

function rowOf(contact: ThreatContact): QuarterCount & Record<string, unknown> {
  const { time, client, clientName, destination, ...observed } = contact.event
  const { match } = contact
  return {
    collector_id: contact.collectorId,
    source_id: match.source.id,
    at: new Date(time),
    quarter: quarterOf(time),
    client,
    client_name: clientName,
    destination,
    adversary: match.indicator,
    series: match.threat,
    evidence: { indicatorKind: match.kind, listName: match.source.name, observed },
    events: contact.events,
    test: match.test,
    found_afterwards: contact.foundAfterwards,
  }
}
