import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import { tellOwner } from '../accounts/notices.ts'

/** Tells an account's owner. With a transaction as `db`, the mail goes only if that commits. */
export async function mailSecurityChange(
  services: Services,
  userId: number,
  sentence: Message,
): Promise<void> {
  const owner = await acrossCompanies(services.db)
    .selectFrom('users')
    .select(['email', 'language'])
    .where('id', '=', userId)
    .executeTakeFirstOrThrow()
  const { brand } = services.use(mailer)
  const subject = msg('How you sign in to {brand} has changed', { brand })
  await tellOwner(services, owner, subject, () => [
    sentence,
    msg(
      'If you did not expect this, change your password now, check the passkeys in your profile, and tell your administrator.',
    ),
  ])
}
