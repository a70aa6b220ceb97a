import { sql } from 'kysely'
import type { Database } from '../database/tables.ts'

/** Raises one notification for each new adversary among these contacts. A test raises it again. */
export async function notifyOfContacts(
  db: Database,
  companyId: number,
  contactIds: number[],
  now: Date,
): Promise<void> {
  await sql`
    with met as (
      select adversary, sample, max(at) as latest,
        bool_or(test and not found_afterwards) as repeats
      from contacts
      where company_id = ${companyId} and id = any(${contactIds}::bigint[])
      group by adversary, sample
    )
    insert into notifications as stored (company_id, adversary, sample, notified_at)
    select ${companyId}::int, adversary, sample, ${now}::timestamptz from met order by latest
    on conflict (company_id, adversary, sample) do update
      set notified_at = excluded.notified_at, position = default, read = false
      where (stored.adversary, stored.sample) in (select adversary, sample from met where repeats)
  `.execute(db)
}

/** Withdraws the notifications whose contacts are all gone. */
export async function withdrawNotifications(db: Database, companyId: number): Promise<void> {
  await sql`
    delete from notifications as raised
    where company_id = ${companyId} and not exists (
      select from contacts
      where (company_id, adversary, sample) = (raised.company_id, raised.adversary, raised.sample)
    )
  `.execute(db)
}
