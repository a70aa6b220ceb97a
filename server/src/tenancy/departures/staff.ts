import type { Mail } from '../../platform/mail/compose.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'

export async function hasStaff(db: CompanyDb): Promise<boolean> {
  const staff = db.selectFrom('users').select('id').where('role', '<>', 'user').limit(1)
  return (await staff.executeTakeFirst()) !== undefined
}

/** To each of a company's admins and customer managers. */
export async function mailStaff(
  services: Services,
  db: CompanyDb,
  word: (language: string) => Omit<Mail, 'to' | 'language'>,
): Promise<void> {
  const staff = await db
    .selectFrom('users')
    .select(['email', 'language'])
    .where('role', '<>', 'user')
    .where('confirmed_at', 'is not', null)
    .execute()
  for (const { email, language } of staff) {
    await services.use(mailer).send(db, { ...word(language), to: email, language })
  }
}
