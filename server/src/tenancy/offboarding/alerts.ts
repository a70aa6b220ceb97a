import { sql } from 'kysely'
import type { OffboardingItem } from '../../../../src/contract/api/offboarding.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { PermanentError } from '../../platform/jobs/kind.ts'
import { openPayload } from '../../platform/jobs/payload.ts'
import type { JobRow } from '../../platform/jobs/tables.ts'
import type { ComposedMail } from '../../platform/mail/compose.ts'
import { delivery } from '../../platform/mail/delivery.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { UserRow } from '../sessions/tables.ts'

const PAGE = 200

/** Alerts go only to the company's users, so a person's end when they are removed. */
export async function alertsOf(db: CompanyDb, user: UserRow): Promise<OffboardingItem[]> {
  const chosen = await db
    .selectFrom('alert_settings')
    .select(
      sql<boolean>`exists (
      select from ${db.table('users')} where id = any(recipients) and id <> ${user.id}
    )`.as('hasOthers'),
    )
    .where(sql<boolean>`${user.id} = any(recipients)`)
    .executeTakeFirst()
  if (!chosen) return []
  return [{ kind: chosen.hasOthers ? 'alerts' : 'last_alerts', names: [], ended: true }]
}

function recipientOf(services: Services, job: JobRow): string | undefined {
  try {
    return (openPayload(services, job) as ComposedMail).to
  } catch (error) {
    if (error instanceof PermanentError) return undefined
    throw error
  }
}

/** An alert may wait for weeks while the relay is down. Its address is sealed with the rest. */
export async function dropQueuedMail(services: Services, email: string): Promise<void> {
  const db = acrossCompanies(services.db)
  let after = 0
  for (;;) {
    const jobs = await db
      .selectFrom('jobs')
      .selectAll()
      .where('kind', '=', delivery.name)
      .where('position', '>', after)
      .orderBy('position')
      .limit(PAGE)
      .execute()
    const ids = jobs.filter((job) => recipientOf(services, job) === email).map(({ id }) => id)
    if (ids.length > 0) await db.deleteFrom('jobs').where('id', 'in', ids).execute()
    const last = jobs[PAGE - 1]
    if (!last) return
    after = last.position
  }
}
