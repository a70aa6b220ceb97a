import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import type { IncidentChange } from '../../incidents/store/tables.ts'
import type { Mail } from '../../platform/mail/compose.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { UserRow } from '../../tenancy/sessions/tables.ts'
import { incidentEvent, pathOf, type IncidentEvent } from './events.ts'
import { reaches, summariser } from './summary.ts'
import { threadOf } from './thread.ts'
import { capWording, eventWording } from './wording.ts'

export const HOURLY_CAP = 20

/** An address that nobody has confirmed may be a stranger's, so it gets no alert. */
export function usersAmong(
  db: CompanyDb,
  ids: number[],
): Promise<Pick<UserRow, 'id' | 'email' | 'language'>[]> {
  return db
    .selectFrom('users')
    .select(['id', 'email', 'language'])
    .where(sql<boolean>`id = any(${ids}::int[])`)
    .where('confirmed_at', 'is not', null)
    .orderBy('id')
    .execute()
}

/** Counts an incident, and returns the count of the current hour. */
async function countInHour(db: CompanyDb, now: Date): Promise<number> {
  const running = sql`hour_ends_at > ${now}`
  const nextEnd = new Date(now.getTime() + HOUR)
  const { hour_count } = await db
    .updateTable('alert_settings')
    .set({
      hour_count: sql`case when ${running} then hour_count + 1 else 1 end`,
      hour_ends_at: sql`case when ${running} then hour_ends_at else ${nextEnd} end`,
    })
    .returning('hour_count')
    .executeTakeFirstOrThrow()
  return hour_count
}

export async function queueMails(
  db: CompanyDb,
  services: Services,
  changes: IncidentChange[],
): Promise<void> {
  const settings = await db.selectFrom('alert_settings').selectAll().executeTakeFirst()
  if (!settings?.recipients.length) return
  for (const change of changes) {
    if (change.incident.sample || !reaches(change, settings.lowest_severity)) continue
    const count = await countInHour(db, services.clock.now())
    if (count > HOURLY_CAP + 1) return
    await queueMail(db, services, change, settings.recipients, count > HOURLY_CAP)
  }
}

async function queueMail(
  db: CompanyDb,
  services: Services,
  change: IncidentChange,
  recipients: number[],
  isOverCap: boolean,
): Promise<void> {
  const summarise = await summariser(db, services, [change])
  const event = incidentEvent(change, summarise(change.incident), services.clock.now())
  const content = isOverCap
    ? { ...capWording(HOURLY_CAP, event.data.company), path: '/incidents' }
    : { ...eventWording(event), path: pathOf(event), incident: event }
  await mailUsers(db, services, recipients, content)
}

interface Content extends Pick<Mail, 'subject' | 'paragraphs'> {
  path: string
  incident?: IncidentEvent
}

export async function mailUsers(
  db: CompanyDb,
  services: Services,
  recipients: number[],
  { path, incident, ...wording }: Content,
): Promise<void> {
  const { brand, send } = services.use(mailer)
  const mail = {
    ...wording,
    action: { label: msg('Open {brand}', { brand }), url: `${services.settings.publicUrl}${path}` },
    notes: [msg('An admin of your company can change who receives these alerts.')],
  }
  for (const { id, email, language } of await usersAmong(db, recipients)) {
    const thread = incident && threadOf(incident, `user${id}`)
    await send(db, { ...mail, to: email, language, thread })
  }
}
