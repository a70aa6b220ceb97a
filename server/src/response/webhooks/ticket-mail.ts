import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { PermanentError, type Attempt } from '../../platform/jobs/kind.ts'
import { composeMail, type Mail } from '../../platform/mail/compose.ts'
import { delivery } from '../../platform/mail/delivery.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { isOfIncident, type AlertEvent } from '../alerts/events.ts'
import { inert } from '../alerts/inert.ts'
import { subjectTag, threadOf } from '../alerts/thread.ts'
import { adversaryOf, eventWording } from '../alerts/wording.ts'
import type { Outcome, WebhookRow } from './tables.ts'

/** Spares the operator's relay. The rest wait, since a ticket system must miss none. */
export const MAILS_IN_HOUR = 200

async function countInHour(db: CompanyDb, id: number, now: Date): Promise<number> {
  const running = sql`hour_ends_at > ${now}`
  const nextEnd = new Date(now.getTime() + HOUR)
  const counted = await db
    .updateTable('webhooks')
    .set({
      hour_count: sql`case when ${running} then hour_count + 1 else 1 end`,
      hour_ends_at: sql`case when ${running} then hour_ends_at else ${nextEnd} end`,
    })
    .where('id', '=', id)
    .returning('hour_count')
    .executeTakeFirst()
  return counted?.hour_count ?? 0
}

/** An incident's subject stays the same, since some programs start a new thread when it changes. */
function contentOf(
  event: AlertEvent,
  webhookId: number,
): Pick<Mail, 'subject' | 'paragraphs' | 'thread'> {
  const { subject: headline, paragraphs } = eventWording(event)
  const company = inert(event.data.company.name)
  if (!isOfIncident(event)) {
    return { subject: msg('{company}: {headline}', { company, headline }), paragraphs }
  }
  const values = { tag: subjectTag(event), company, adversary: adversaryOf(event) }
  return {
    subject: msg('{tag} Incident at {company}: {adversary}', values),
    paragraphs: [headline, ...paragraphs],
    thread: threadOf(event, `channel${webhookId}`),
  }
}

/** Sent within the channel's own job: in the mail queue, it would outlast the channel's access. */
export async function mailEvent(
  db: CompanyDb,
  { id, origin: to, language }: WebhookRow,
  event: AlertEvent,
  link: string,
  attempt: Attempt,
): Promise<Outcome> {
  const { clock, log, use } = attempt.services
  if ((await countInHour(db, id, clock.now())) > MAILS_IN_HOUR) {
    const problem = msg('At most {max} mails are sent in an hour. The rest follow later.', {
      max: MAILS_IN_HOUR,
    })
    return { status: null, problem }
  }
  const action = { label: msg('See the details'), url: link }
  const mail = composeMail({ ...contentOf(event, id), to, language, action }, use(mailer).brand)
  try {
    await delivery.run(mail, attempt)
    return { status: null, problem: null }
  } catch (error) {
    attempt.signal.throwIfAborted()
    // The relay's own words are for the operator.
    log.warn(`The mail of webhook ${id} was not sent: ${String(error)}`)
    const problem = msg('The mail server did not take the message.')
    return { status: null, problem, isFinal: error instanceof PermanentError }
  }
}
