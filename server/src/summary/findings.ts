import { sql, type RawBuilder } from 'kysely'
import type { TimeRange } from '../../../src/core/rules/buckets.ts'
import { TOP_ROWS, type Summary } from '../../../src/core/wire/summary.ts'
import { findingsWithin } from '../incidents/finding-days.ts'
import { shownAdversary, type Reader } from '../incidents/reader.ts'
import { labelFilter } from '../labels/membership.ts'

type Findings = RawBuilder<unknown>
type TopEndpoint = NonNullable<Summary['top_endpoints']>[number]
type TopAdversary = Summary['top_adversaries'][number]

/** The findings of a range and its labels, as a relation. */
export async function selectFindings(
  { db, companyId }: Reader,
  range: TimeRange,
  labels: readonly string[],
): Promise<Findings> {
  const labelled = labels.length > 0 ? await labelFilter(db, companyId, labels) : sql`true`
  return sql`(select * from ${findingsWithin(companyId, range)} as within where ${labelled}) as found`
}

/** How many endpoints have findings, and those with the most. */
export async function readAffected(
  { db }: Reader,
  findings: Findings,
): Promise<{ count: number; top: TopEndpoint[] }> {
  const { rows } = await sql<TopEndpoint & { count: number }>`
    select client, max(client_name) as name, sum(events)::bigint as contacts, count(*) over ()
    from ${findings} where client is not null
    group by client order by 3 desc, client limit ${TOP_ROWS}
  `.execute(db)
  return {
    count: rows[0]?.count ?? 0,
    top: rows.map(({ client, name, contacts }) => ({ client, name, contacts })),
  }
}

export async function readTopAdversaries(
  reader: Reader,
  findings: Findings,
): Promise<TopAdversary[]> {
  const { rows } = await sql<TopAdversary & { names_endpoint: boolean }>`
    select id as incident_id, adversary, threat_type, names_endpoint, top.contacts
    from (
      select adversary, sample, sum(events)::bigint as contacts from ${findings}
      group by adversary, sample having sum(events) > 0
      order by 3 desc, adversary, sample limit ${TOP_ROWS}
    ) as top join incidents using (adversary, sample)
    where company_id = ${reader.companyId} order by top.contacts desc, adversary, sample
  `.execute(reader.db)
  return rows.map((row) => ({
    incident_id: row.incident_id,
    adversary: shownAdversary(reader, row),
    threat_type: row.threat_type,
    contacts: row.contacts,
  }))
}
