import { sql } from 'kysely'
import type { Frequency } from '../../../../src/contract/api/reports.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { readReportFacts, type ReportFacts } from './facts.ts'
import { lastFinished, type Period } from './periods.ts'
import { applyingSchedule, findApplying, recipientsOf } from './schedules.ts'
import { wordReport } from './wording.ts'

/** Late logs have arrived by then, and the mail is there when the working day begins. */
const WAIT_AFTER_PERIOD = 6 * HOUR

/** Queues a mail for each recipient, and gives their number. `brandOf` is a company's id. */
export async function mailReport(
  services: Services,
  transaction: CompanyDb,
  facts: ReportFacts,
  brandOf?: number,
): Promise<number> {
  const { brand, send } = services.use(mailer)
  const schedule = await findApplying(transaction, transaction.companyId)
  const recipients = await recipientsOf(transaction, schedule)
  const action = {
    label: msg('Open {brand}', { brand }),
    url: `${services.settings.publicUrl}/reports`,
  }
  for (const { email, language, isMember } of recipients) {
    const { title, verdict, sections, note } = wordReport(facts, language)
    await send(transaction, {
      to: email,
      companyId: brandOf ?? schedule?.owner_id ?? transaction.companyId,
      language,
      subject: title,
      paragraphs: [verdict],
      sections,
      action: isMember ? action : undefined,
      notes: [note, msg('To stop these reports, ask an admin of the company or its provider.')],
    })
  }
  return recipients.length
}

/** The period is marked in the transaction that queues its mail, so only one process sends it. */
async function sendOnce(services: Services, company: CompanyRow, period: Period): Promise<void> {
  const { frequency, first_day } = period
  const facts = await readReportFacts(services, company, period)
  await forCompany(services.db, company.id).inTransaction(async (db) => {
    const claimed = await db
      .insertInto('sent_reports')
      .values({ company_id: company.id, frequency, first_day })
      .onConflict((conflict) =>
        conflict
          .columns(['company_id', 'frequency'])
          .doUpdateSet({ first_day })
          .where('sent_reports.first_day', '<', first_day),
      )
      .returning('first_day')
      .executeTakeFirst()
    if (claimed) await mailReport(services, db, facts)
  })
}

/** One statement finds them, however many companies there are. */
export async function sendDueReports(services: Services, signal?: AbortSignal): Promise<void> {
  type Row = CompanyRow & { frequency: Frequency; since: Date; sent: string | null }
  const { rows } = await sql<Row>`
    select companies.*, schedule.frequency, since, first_day as sent
    from companies cross join lateral ${applyingSchedule()} as schedule
    left join ${tableAcrossCompanies('sent_reports')}
      on (sent_reports.company_id, sent_reports.frequency) = (companies.id, schedule.frequency)
    where schedule.frequency <> 'off' order by time_zone, companies.id
  `.execute(services.db)
  const settled = services.clock.now().getTime() - WAIT_AFTER_PERIOD
  for (const { frequency, since, sent, ...company } of rows) {
    if (signal?.aborted) return
    try {
      const period = lastFinished(frequency, company.time_zone, settled)
      const isDue = period.to > since.getTime() && period.first_day > (sent ?? '')
      if (isDue) await sendOnce(services, company, period)
    } catch (error) {
      services.log.error(
        `The report of company ${company.id} was not sent, and will be tried again`,
        error,
      )
    }
  }
}
