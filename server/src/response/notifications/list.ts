import { sql, type RawBuilder } from 'kysely'
import type {
  Notification,
  SilenceNotification,
  ThreatNotification,
} from '../../../../src/contract/api/notifications.ts'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { machineDetails } from '../../incidents/read/machine-details.ts'
import { shownAdversary, type Reader } from '../../incidents/read/reader.ts'
import { ROWS_PER_STEP } from '../../incidents/read/slices.ts'
import { recentFindings, rowsOfIncident } from '../../incidents/store/of-incident.ts'
import type { IncidentRow } from '../../incidents/store/tables.ts'
import { cutByWeight } from '../../platform/database/steps.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'

const LATEST = sql`destination, machine_id, client, client_name, collector_id, confirmed`

interface Window {
  limit: number
  offset: number
  read?: boolean
}

type Dated<Item, Times extends keyof Item> = Omit<Item, Times> & Record<Times, Date>

/** Notifications of both kinds, each with the time that its card shows. */
function everyKind(db: CompanyDb, read?: boolean): RawBuilder<unknown> {
  const states = read === undefined ? [true, false] : [read]
  return sql`(
    select raised.id, position, last_at as shown_at, findings
    from ${db.table('notifications', 'raised')}
    left join ${db.table('incidents')} using (company_id, adversary, sample)
    where read = any(${states}) and not ${IS_ALLOWED}
    union all
    select id, 0, notified_at, 0 from ${db.table('silences')} where read = any(${states})
  ) as every_kind`
}

export async function countNotifications(db: CompanyDb, read?: boolean): Promise<number> {
  const { rows } = await sql<{ count: number }>`
    select count(*) from ${everyKind(db, read)}
  `.execute(db)
  return rows[0]?.count ?? 0
}

type ThreatRow = Dated<ThreatNotification, 'contacted_at' | 'notified_at'> &
  Pick<IncidentRow, 'names_endpoint' | 'shown_adversary' | 'confirmed'>

async function readThreats(reader: Reader, ids: string[]): Promise<ThreatNotification[]> {
  const { db } = reader
  const { rows } = await sql<ThreatRow>`
    select 'threat' as kind, raised.id, incidents.id as incident_id, adversary, sample, notified_at,
      read, threat_type, severity, test, contacts, found_afterwards, names_endpoint,
      shown_adversary, last_at as contacted_at, destination, latest.confirmed, machine_id, client,
      details.name as client_name, site_name, speaks_for_many, (
        select count(distinct machine_id) from ${rowsOfIncident('incident_endpoints')}
      ) as clients
    from ${db.table('notifications', 'raised')}
    join ${db.table('incidents')} using (company_id, adversary, sample), lateral (
      select ${LATEST} from ${recentFindings(sql`at, ${LATEST}`, 1)} as recent
      order by at desc limit 1
    ) as latest, ${machineDetails(db, 'latest')}
    where raised.id = any(${ids}::uuid[])
  `.execute(db)
  return rows.map(({ names_endpoint, shown_adversary, confirmed, ...row }) => {
    const adversary = shownAdversary(reader, { ...row, names_endpoint, shown_adversary })
    // A detector's destination, such as a scan's target, may be one of the company's machines.
    const anonymous = {
      machine_id: null,
      client: null,
      client_name: null,
      site_name: null,
      speaks_for_many: false,
      destination: confirmed ? row.destination : adversary,
    }
    return {
      ...row,
      ...(reader.seesEndpoints ? {} : anonymous),
      adversary,
      contacted_at: row.contacted_at.toISOString(),
      notified_at: row.notified_at.toISOString(),
    }
  })
}

async function readSilences(db: CompanyDb, ids: string[]): Promise<SilenceNotification[]> {
  const { rows } = await sql<Dated<SilenceNotification, 'silent_since' | 'notified_at'>>`
    select 'silence' as kind, silences.id, collector_id, name as collector_name,
      silent_since, notified_at, ended, read
    from ${db.table('silences')} join ${db.table('collectors')} on collectors.id = collector_id
    where silences.id = any(${ids}::uuid[])
  `.execute(db)
  return rows.map((row) => ({
    ...row,
    silent_since: row.silent_since.toISOString(),
    notified_at: row.notified_at.toISOString(),
  }))
}

export async function readNotifications(
  reader: Reader,
  { limit, offset, read }: Window,
): Promise<Notification[]> {
  const { db } = reader
  const { rows } = await sql<{ id: string; findings: number }>`
    select id, findings from ${everyKind(db, read)}
    order by shown_at desc, position desc, id limit ${limit} offset ${offset}
  `.execute(db)
  const ids = rows.map(({ id }) => id)
  const page: Notification[] = await readSilences(db, ids)
  // Each incident's machines are counted, and it has no more of them than findings.
  for (const step of cutByWeight(rows, ROWS_PER_STEP, ({ findings }) => findings)) {
    const stepIds = step.map(({ id }) => id)
    page.push(...(await readThreats(reader, stepIds)))
  }
  return page.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id))
}

/** Marks those with these ids, or else all. */
export async function setRead(db: CompanyDb, read: boolean, ids?: string[]): Promise<void> {
  // A batch locks the same rows in another order.
  await withCompanyLock(db, db.companyId, async (transaction) => {
    for (const table of ['notifications', 'silences'] as const) {
      await transaction
        .updateTable(table)
        .set({ read })
        .where('read', '<>', read)
        .$if(ids !== undefined, (query) => query.where(sql<boolean>`id::text = any(${ids})`))
        .execute()
    }
  })
}
