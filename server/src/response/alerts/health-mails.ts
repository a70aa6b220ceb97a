import { msg } from '../../../../src/contract/i18n/message.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { pathOf, type HealthEvent } from './events.ts'
import { mailUsers } from './queue-mails.ts'
import { eventWording } from './wording.ts'

const LISTED = 20

/** One mail for a company's events of one moment, as when an outage silences all its collectors. */
export const healthMailJob: JobKind<HealthEvent[]> = {
  name: 'health-mail',
  concurrency: 1,
  timeoutMs: 60_000,
  maxAttempts: 30,

  async run([first, ...others], { services }) {
    if (!first) return
    await forCompany(services.db, first.data.company.id).inTransaction(async (db) => {
      const settings = await db.selectFrom('alert_settings').selectAll().executeTakeFirst()
      if (!settings?.health) return
      const { subject, paragraphs } = eventWording(first)
      paragraphs.push(...others.slice(0, LISTED).map((event) => eventWording(event).subject))
      const count = others.length - LISTED
      if (count > 0) paragraphs.push(msg('Not listed here: {count}', { count }))
      const content = { subject, paragraphs, path: pathOf(first) }
      await mailUsers(db, services, settings.recipients, content)
    })
  },
}
