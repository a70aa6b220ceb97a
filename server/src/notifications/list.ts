import { sql } from 'kysely'
import type { ThreatNotification } from '../../../src/core/wire/notifications.ts'
import type { Database } from '../database/tables.ts'

type Row = Omit<ThreatNotification, 'contacted_at' | 'notified_at'> & {
  contacted_at: Date
  notified_at: Date
}

const EITHER_STATE = [true, false]

export async function countNotifications(
  db: Database,
  companyId: number,
  read?: boolean,
): Promise<number> {
  const { count } = await db
    .selectFrom('notifications')
    .where('company_id', '=', companyId)
    .where('read', 'in', read === undefined ? EITHER_STATE : [read])
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  return count
}

export async function readNotifications(
  db: Database,
  companyId: number,
  { limit, offset, read }: { limit: number; offset: number; read?: boolean },
): Promise<ThreatNotification[]> {
  const itsContacts = sql`
    contacts where company_id = ${companyId}
      and adversary = raised.adversary and sample = raised.sample
  `
  const { rows } = await sql<Row>`
    select raised.id, raised.adversary, raised.sample, raised.notified_at, raised.read,
      latest.*, totals.*
    from (
      select * from notifications
      where company_id = ${companyId} and read = any(${read === undefined ? EITHER_STATE : [read]})
      order by position desc limit ${limit} offset ${offset}
    ) as raised, lateral (
      select threat_type, destination, client, client_name, at as contacted_at, test
      from ${itsContacts} order by at desc limit 1
    ) as latest, lateral (
      select sum(events) as contacts, count(distinct client) as clients,
        bool_and(found_afterwards) as found_afterwards
      from ${itsContacts}
    ) as totals
    order by raised.position desc
  `.execute(db)
  return rows.map((row) => ({
    ...row,
    contacted_at: row.contacted_at.toISOString(),
    notified_at: row.notified_at.toISOString(),
  }))
}
