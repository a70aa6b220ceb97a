import { sql, type RawBuilder } from 'kysely'
import type { Topic } from '../../../../src/contract/api/live.ts'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'
import { queueWithdrawal } from '../../intel/indicators/queue-withdrawal.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { lockCompany } from '../../tenancy/companies/lock.ts'
import { inSteps } from '../../traffic/store/remove-rows.ts'
import { raiseNotifications } from '../notifications/notify.ts'
import { isAllowed } from './allowed.ts'
import { announceEscalations } from './escalations.ts'
import type { Finding } from './finding.ts'
import { groupFindings } from './group.ts'
import { insertFindings } from './insert-findings.ts'
import { removeFindings } from './remove-findings.ts'
import { setState, undoClosing } from './states.ts'
import type { IncidentChange } from './tables.ts'
import { noteUnreviewedEndpoints } from './unreviewed.ts'

/** What to publish once a transaction that changed findings has committed. */
export const FINDING_TOPICS: Topic[] = ['activity', 'incidents', 'notifications']

/** A relation of the findings that were just stored, or null if there were none. */
export type StoredFindings = RawBuilder<unknown> | null

/** What a batch of findings did to incidents, by their ids. */
export interface Grouping {
  opened: string[]
  reopened: string[]
  /** They keep their state, but a test was repeated or a closed one gained machines. */
  unread: string[]
  /** With the severity that they had before. */
  alreadyOpen: { id: string; severity: Severity }[]
  /** The allow-list covered one, and now covers only a part of it. */
  hasUncovered: boolean
}

/** The three steps below in a row, all in the transaction `db`. */
export async function recordFindings(
  db: Database,
  services: Services,
  companyId: number,
  findings: readonly Finding[],
): Promise<IncidentChange[]> {
  const companyDb = forCompany(db, companyId)
  const stored = await storeFindings(companyDb, findings)
  const grouping = await groupIntoIncidents(companyDb, stored, services.clock.now())
  return notifyOfIncidents(companyDb, services, grouping)
}

/** Takes the company's lock, which the transaction then holds for the next two steps. */
export async function storeFindings(
  db: CompanyDb,
  findings: readonly Finding[],
): Promise<StoredFindings> {
  if (findings.length === 0) return null
  await lockCompany(db)
  return insertFindings(db, findings)
}

/** Adds stored findings to their adversaries' incidents, and opens or reopens those. */
export async function groupIntoIncidents(
  db: CompanyDb,
  findings: StoredFindings,
  at: Date,
): Promise<Grouping> {
  const grouped = findings ? await groupFindings(db, findings, at) : []
  const opened = grouped.filter((one) => !one.earlier_state).map(({ id }) => id)
  const closed = grouped.filter((one) => one.earlier_state === 'closed')
  const uncovered = closed.filter(isAllowed)
  const fromThePast = uncovered.filter((one) => one.found_afterwards)
  const reopened = [
    ...closed.filter((one) => one.reopens && !fromThePast.includes(one)).map(({ id }) => id),
    ...(await restoreUncovered(db, fromThePast, at)),
  ]
  const stillClosed = closed.filter((one) => !one.reopens).map(({ id }) => id)
  const retested = grouped
    .filter((one) => one.earlier_state === 'open' && one.repeats_test)
    .map(({ id }) => id)
  const alreadyOpen = grouped.flatMap(({ id, earlier_state, earlier_severity: severity }) =>
    earlier_state === 'open' && severity ? [{ id, severity }] : [],
  )
  const unreviewed = await noteUnreviewedEndpoints(db, stillClosed)
  if (opened.length + reopened.length > 0) {
    await sql`
      insert into incident_history (company_id, incident_id, at, action)
      select ${db.companyId}::int, unnest(${opened}::uuid[]), ${at}::timestamptz, 'opened'
    `.execute(db)
    await setState(db, sql<boolean>`id = any(${reopened}::uuid[])`, 'open', { at })
  }
  const unread = [...retested, ...unreviewed]
  return { opened, reopened, unread, alreadyOpen, hasUncovered: uncovered.length > 0 }
}

/**
 * Contacts that come back with an entry's removal are no news, so their incidents get the state that
 * they had before the allow-list covered them. Gives those that are to be open.
 */
async function restoreUncovered(
  db: CompanyDb,
  incidents: { id: string; reopens: boolean }[],
  at: Date,
): Promise<string[]> {
  if (incidents.length === 0) return []
  const these = sql<boolean>`id = any(${incidents.map(({ id }) => id)}::uuid[])`
  const closedByPeople = await db
    .updateTable('incidents')
    .set({ closed_by_rule: null })
    .where(these)
    .where('closed_by_rule', '=', 'allowed-afterwards')
    .returning('id')
    .execute()
  const judged = new Set(closedByPeople.map(({ id }) => id))
  return [
    ...incidents.filter(({ id, reopens }) => reopens && judged.has(id)).map(({ id }) => id),
    ...(await undoClosing(db, sql`${these} and closed_by_rule = 'allow-list'`, { at })),
  ]
}

/** Raises notifications and queues alerts. Gives the incidents that have become open. */
export async function notifyOfIncidents(
  db: CompanyDb,
  services: Services,
  { opened, reopened, unread, alreadyOpen, hasUncovered }: Grouping,
): Promise<IncidentChange[]> {
  if (hasUncovered) await queueWithdrawal(db, services)
  await raiseNotifications(db, unread, services.clock.now())
  await announceEscalations(db, services, alreadyOpen)
  if (opened.length + reopened.length === 0) return []
  return announceIncidents(db, services, opened, reopened)
}

/** Raises the notifications of incidents that have just become open, and queues their alerts. */
export async function announceIncidents(
  db: CompanyDb,
  services: Services,
  opened: string[],
  reopened: string[],
): Promise<IncidentChange[]> {
  const { companyId } = db
  const [changed, isNew] = [[...opened, ...reopened], new Set(opened)]
  await raiseNotifications(db, changed, services.clock.now())
  const incidents = await db
    .selectFrom('incidents')
    .selectAll()
    .where(sql<boolean>`id = any(${changed}::uuid[])`)
    .execute()
  const changes = incidents.map((incident): IncidentChange => ({
    companyId,
    incident,
    change: isNew.has(incident.id) ? 'opened' : 'reopened',
  }))
  await services.hooks.incidentsChanged(db, services, changes)
  return changes
}

/** Deletes the few findings that rest on one mail, all in the transaction `db`. */
export async function withdrawFindings(db: CompanyDb, sourceId: string, now: Date): Promise<void> {
  await lockCompany(db)
  await inSteps(() => removeFindings(db, sql`source_id = ${sourceId}`, now))
}
