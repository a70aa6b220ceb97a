import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'
import type { Matcher } from '../intel/indicator.ts'
import { contactOf } from './trace.ts'

/**
 * Takes back what a removed list matched in mail, unless another list holds the same indicator.
 * Hold the company's lock, and regroup the incidents afterwards.
 */
export async function withdrawMailMatches(
  db: Database,
  companyId: number,
  sourceId: string,
  matcher: Matcher,
): Promise<void> {
  const matches = await db
    .selectFrom('spambox_matches')
    .selectAll()
    .where('company_id', '=', companyId)
    .where('source_id', '=', sourceId)
    .execute()
  for (const { id, indicator, ...trace } of matches) {
    const other = matcher.match(contactOf(trace))
    if (other?.indicator !== indicator) continue
    await db
      .updateTable('spambox_matches')
      .set({ source_id: other.source.id, source: other.source.name, threat_type: other.threat })
      .where('company_id', '=', companyId)
      .where('id', '=', id)
      .execute()
  }
  await sql`
    with withdrawn as (
      delete from spambox_matches where company_id = ${companyId} and source_id = ${sourceId}
      returning mail_id, indicator
    )
    delete from other_findings where company_id = ${companyId}
      and (source_id, adversary) in (select mail_id::text, indicator from withdrawn)
  `.execute(db)
}
