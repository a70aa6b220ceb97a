import { sql, type RawBuilder } from 'kysely'
import type { Notification, SilenceNotification, ThreatNotification } from '../../../src/core/wire/notifications.ts'
import type { Database } from '../database/tables.ts'

interface Window {
  limit: number
  offset: number
  read?: boolean
}

type Dated<Item, Times extends keyof Item> = Omit<Item, Times> & Record<Times, Date>

/** Notifications of both kinds, each with the time that its card shows. */
function everyKind(companyId: number, read?: boolean): RawBuilder<unknown> {
  const states = read === undefined ? [true, false] : [read]
  return sql`(
    select id, position, (
      select max(at) from contacts
      where (company_id, adversary, sample) = (raised.company_id, raised.adversary, raised.sample)
    ) as shown_at
    from notifications as raised where company_id = ${companyId} and read = any(${states})
    union all
    select id, 0, notified_at from silences where company_id = ${companyId} and read = any(${states})
  ) as every_kind`
}

export async function countNotifications(
  db: Database,
  companyId: number,
  read?: boolean,
): Promise<number> {
  const { rows } = await sql<{ count: number }>`
    select count(*) from ${everyKind(companyId, read)}
  `.execute(db)
  return rows[0]?.count ?? 0
}

async function readThreats(db: Database, companyId: number, ids: string[]): Promise<ThreatNotification[]> {
  const itsContacts = sql`
    contacts where company_id = ${companyId}
      and adversary = raised.adversary and sample = raised.sample
  `
  const { rows } = await sql<Dated<ThreatNotification, 'contacted_at' | 'notified_at'>>`
    select 'threat' as kind, raised.id, raised.adversary, raised.sample, raised.notified_at,
      raised.read, latest.*, totals.*
    from notifications as raised, lateral (
      select threat_type, destination, client, client_name, at as contacted_at, test
      from ${itsContacts} order by at desc limit 1
    ) as latest, lateral (
      select sum(events) as contacts, count(distinct client) as clients,
        bool_and(found_afterwards) as found_afterwards
      from ${itsContacts}
    ) as totals
    where raised.company_id = ${companyId} and raised.id = any(${ids}::uuid[])
  `.execute(db)
  return rows.map((row) => ({
    ...row,
    contacted_at: row.contacted_at.toISOString(),
    notified_at: row.notified_at.toISOString(),
  }))
}

async function readSilences(db: Database, companyId: number, ids: string[]): Promise<SilenceNotification[]> {
  const { rows } = await sql<Dated<SilenceNotification, 'silent_since' | 'notified_at'>>`
    select 'silence' as kind, silences.id, collector_id, name as collector_name,
      silent_since, notified_at, ended, read
    from silences join collectors
      on (collectors.company_id, collectors.id) = (silences.company_id, collector_id)
    where silences.company_id = ${companyId} and silences.id = any(${ids}::uuid[])
  `.execute(db)
  return rows.map((row) => ({
    ...row,
    silent_since: row.silent_since.toISOString(),
    notified_at: row.notified_at.toISOString(),
  }))
}

export async function readNotifications(
  db: Database,
  companyId: number,
  { limit, offset, read }: Window,
): Promise<Notification[]> {
  const { rows } = await sql<{ id: string }>`
    select id from ${everyKind(companyId, read)}
    order by shown_at desc, position desc, id limit ${limit} offset ${offset}
  `.execute(db)
  const ids = rows.map(({ id }) => id)
  const page = [
    ...(await readThreats(db, companyId, ids)),
    ...(await readSilences(db, companyId, ids)),
  ]
  return page.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id))
}
