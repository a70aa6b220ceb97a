import * as api from '../../../../src/contract/api/reports.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { exportQuota } from '../../incidents/api/export-routes.ts'
import type { Call } from '../../platform/http/call.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { brandOwner, letterheadOf } from '../../tenancy/brand/find.ts'
import { readReportFacts, type ReportFacts } from './facts.ts'
import { reportPage } from './page.ts'
import { chosenPeriod, recentPeriods } from './periods.ts'
import { findApplying, readSchedule, saveSchedule } from './schedules.ts'
import { mailReport } from './send.ts'
import { wordReport } from './wording.ts'

/** Counted by the company that the report is about. */
const SENDING_LIMIT: Rule = { name: 'report', minutes: 60, perAccount: 10, perAddress: 2000 }

function factsOf(
  { services, company }: Call & SignedIn,
  choice: api.PeriodChoice,
): Promise<ReportFacts> {
  const period = chosenPeriod(choice, company.time_zone, services.clock.now().getTime())
  const release = services.use(exportQuota)(company.id)
  return readReportFacts(services, company, period).finally(release)
}

export const reportRoutes: Route[] = [
  route(api.listReportPeriods, { access: 'user', scope: 'reports:read' }, async (call) => {
    const { services, db, company } = call
    const now = services.clock.now().getTime()
    const oldest = await db
      .selectFrom('event_spans')
      .innerJoin('collectors', 'collectors.id', 'event_spans.collector_id')
      .select('first_at')
      .where('kind', '<>', 'sample')
      .orderBy('first_at')
      .limit(1)
      .executeTakeFirst()
    const earliest = Math.min(company.created_at.getTime(), oldest?.first_at.getTime() ?? now)
    const periods = api.FREQUENCIES.flatMap((frequency) =>
      recentPeriods(frequency, company.time_zone, now, earliest),
    )
    return {
      periods: periods.map(({ frequency, first_day, last_day, to }) => ({
        frequency,
        first_day,
        last_day,
        finished: to <= now,
      })),
    }
  }),

  route(
    api.downloadReport,
    { access: 'user', scope: 'reports:read', status: 200 },
    async (call) => {
      const { services, caller, query } = call
      const { language = call.language } = query
      const facts = await factsOf(call, query)
      const letterhead = (await letterheadOf(services.db, brandOwner(caller))) ?? {
        name: services.use(mailer).brand,
      }
      const { frequency, first_day } = facts.period
      void call.reply
        .type('text/html; charset=utf-8')
        .header(
          'content-disposition',
          `attachment; filename="report-${frequency}-${first_day}.html"`,
        )
        .send(reportPage(wordReport(facts, language), letterhead, language))
    },
  ),

  route(
    api.sendReport,
    { access: 'admin', scope: 'customers:write', status: 202 },
    async (call) => {
      const { services, company, caller } = call
      await limit(call, SENDING_LIMIT, company.id)
      const facts = await factsOf(call, call.body)
      return call.db.inTransaction(async (db) => {
        const recipients = await mailReport(services, db, facts, brandOwner(caller))
        if (recipients === 0) {
          const reason = msg('Nobody receives this company’s reports. Add a recipient first')
          throw new Refusal(422, 'no_recipients', reason)
        }
        const { frequency, first_day } = facts.period
        await audit({ ...call, services: { ...services, db } }, 'report_sent', {
          frequency,
          first_day,
        })
        return { recipients }
      })
    },
  ),

  route(api.getReportSettings, { access: 'admin', scope: 'reports:read' }, async ({ db }) => {
    const found = await findApplying(db, db.companyId, { inheritedOnly: true })
    return {
      schedule: await readSchedule(db, false),
      inherited: found ? { frequency: found.frequency, to_admins: found.to_admins } : null,
    }
  }),

  route(api.setReportSchedule, { access: 'admin', scope: 'customers:write' }, (call) =>
    saveSchedule(call, false),
  ),

  route(api.removeReportSchedule, { access: 'admin', scope: 'customers:write' }, async (call) => {
    const removed = await call.db
      .deleteFrom('report_schedules')
      .where('for_customers', '=', false)
      .returning('frequency')
      .executeTakeFirst()
    if (removed) await audit(call, 'report_schedule_removed', removed)
    call.services.live.publish(call.company.id, ['company'])
  }),

  route(
    api.getDefaultReportSchedule,
    { access: 'manager', scope: 'reports:read' },
    async ({ db }) => ({
      schedule: await readSchedule(db, true),
    }),
  ),

  route(api.setDefaultReportSchedule, { access: 'manager' }, (call) => saveSchedule(call, true)),
]
