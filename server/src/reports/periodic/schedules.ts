import { sql, type RawBuilder } from 'kysely'
import { MAX_RECIPIENTS, type ReportSchedule } from '../../../../src/contract/api/reports.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { lockHolders, setHolder } from '../../tenancy/offboarding/holders.ts'
import { normalizeEmail } from '../../tenancy/sessions/credentials.ts'

/** The schedule that applies to a company. `owner_id` is the company or its provider. */
export interface Applying extends Omit<ReportSchedule, 'recipients'> {
  owner_id: number
  for_customers: boolean
  since: Date
}

export interface Recipient {
  email: string
  language: string
  /** Has an account at the company that the report is about. */
  isMember: boolean
}

/** Within a row of `companies`: its own schedule, else its earliest provider's default. */
export function applyingSchedule({ inheritedOnly = false } = {}): RawBuilder<unknown> {
  return sql`(
    select * from (
      select company_id as owner_id, for_customers, frequency, to_admins, language, since,
        null::timestamptz as rank
      from ${tableAcrossCompanies('report_schedules')}
      where company_id = companies.id and not for_customers and ${sql.lit(!inheritedOnly)}
      union all
      select manager_company_id, for_customers, frequency, to_admins, language,
        greatest(since, created_at), created_at
      from ${tableAcrossCompanies('supervisions')}
      join ${tableAcrossCompanies('report_schedules', 'defaults')}
        on defaults.company_id = manager_company_id and for_customers
      where supervisions.company_id = companies.id and exists (
        select from ${tableAcrossCompanies('users')}
        where users.company_id = manager_company_id and role = 'customer_manager'
      )
    ) as schedules order by rank nulls first, owner_id limit 1
  )`
}

export async function findApplying(
  db: Database,
  companyId: number,
  options?: { inheritedOnly: boolean },
): Promise<Applying | undefined> {
  const { rows } = await sql<Applying>`
    select schedule.* from companies, lateral ${applyingSchedule(options)} as schedule
    where companies.id = ${companyId}
  `.execute(db)
  return rows[0]
}

async function readListed(
  db: CompanyDb,
  forCustomers: boolean,
): Promise<{ id: number; email: string; language: string | null }[]> {
  const { rows } = await sql<{ id: number; email: string; language: string | null }>`
    select listed.id, coalesce(address, email) as email, language
    from ${db.table('report_recipients', 'listed')} left join ${db.table('users')} on users.id = user_id
    where for_customers = ${forCustomers} order by listed.id
  `.execute(db)
  return rows
}

/** Each address once. Without a schedule, they are the company's admins. */
export async function recipientsOf(
  db: CompanyDb,
  schedule: Applying | undefined,
): Promise<Recipient[]> {
  const recipients = new Map<string, Recipient>()
  if (schedule) {
    const { owner_id, for_customers } = schedule
    for (const { email, language } of await readListed(forCompany(db, owner_id), for_customers)) {
      const isMember = language !== null && !for_customers
      recipients.set(email, { email, language: language ?? schedule.language, isMember })
    }
  }
  if (schedule?.to_admins ?? true) {
    const admins = await db
      .selectFrom('users')
      .select(['email', 'language'])
      .where('role', '<>', 'user')
      .where('confirmed_at', 'is not', null)
      .execute()
    for (const admin of admins) recipients.set(admin.email, { ...admin, isMember: true })
  }
  return [...recipients.values()]
}

export async function readSchedule(
  db: CompanyDb,
  forCustomers: boolean,
): Promise<ReportSchedule | null> {
  const row = await db
    .selectFrom('report_schedules')
    .select(['frequency', 'to_admins', 'language'])
    .where('for_customers', '=', forCustomers)
    .executeTakeFirst()
  if (!row) return null
  return { ...row, recipients: (await readListed(db, forCustomers)).map(({ email }) => email) }
}

function checkedAddresses({ recipients, frequency, to_admins }: ReportSchedule): string[] {
  const addresses = [...new Set(recipients.map(normalizeEmail))]
  const wrong = addresses.find((address) => validateEmail(address))
  const max = MAX_RECIPIENTS
  if (wrong !== undefined) {
    checkFields({ recipients: msg('{address} is not a mail address', { address: wrong }) })
  }
  if (addresses.length > max) {
    checkFields({ recipients: msg('A report can go to at most {max} addresses', { max }) })
  }
  if (addresses.length === 0 && !to_admins && frequency !== 'off') {
    checkFields({ recipients: msg('Choose who receives the report') })
  }
  return addresses
}

export async function saveSchedule(
  call: Call<string, unknown, ReportSchedule> & SignedIn,
  for_customers: boolean,
): Promise<void> {
  const { services, company, body } = call
  const { frequency, to_admins, language } = body
  const addresses = checkedAddresses(body)
  const key = { company_id: company.id, for_customers }
  await call.db.inTransaction(async (db) => {
    await lockHolders(db)
    const now = services.clock.now()
    const since = sql<Date>`case when report_schedules.frequency = ${frequency} then report_schedules.since else ${now} end`
    await db
      .insertInto('report_schedules')
      .values({ ...key, frequency, to_admins, language, since: now })
      .onConflict((conflict) =>
        conflict
          .columns(['company_id', 'for_customers'])
          .doUpdateSet({ frequency, to_admins, language, since }),
      )
      .execute()

    // An address that stays keeps its holder, and so goes when whoever added it does.
    const before = await readListed(db, for_customers)
    const removed = before.filter(({ email }) => !addresses.includes(email))
    const added = addresses.filter((address) => !before.some(({ email }) => email === address))
    for (const { id } of removed)
      await db.deleteFrom('report_recipients').where('id', '=', id).execute()
    for (const address of added) {
      const user = await db
        .selectFrom('users')
        .select(['id', 'role'])
        .where('email', '=', address)
        .executeTakeFirst()
      const { id } = await db
        .insertInto('report_recipients')
        .values({ ...key, ...(user ? { user_id: user.id } : { address }) })
        .returning('id')
        .executeTakeFirstOrThrow()
      const kind = for_customers ? 'default_report_recipient' : 'report_recipient'
      if (!user) await setHolder(db, call, kind, id)
      // A manager gets every customer's report only for as long as they are one.
      if (for_customers && user?.role === 'customer_manager') {
        const caller = { ...call.caller, userId: user.id, label: address }
        await setHolder(db, { company, caller }, kind, id)
      }
    }
    const action = for_customers ? 'report_default_changed' : 'report_schedule_changed'
    const details = { frequency, added, removed: removed.map(({ email }) => email) }
    await audit({ ...call, services: { ...services, db } }, action, details)
  })
  services.live.publish(company.id, ['company'])
}
