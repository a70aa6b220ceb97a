import { msg } from '../../../../src/contract/i18n/message.ts'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import type { UserRow } from '../sessions/tables.ts'
import { tokenLink } from '../access/mail-links.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import { credentialStamp } from '../accounts/credential-stamp.ts'
import { issueToken } from '../sessions/tokens.ts'

export const PASSWORD_RESET = 'password_reset'

/** Earlier links stay good, or a stranger could void each one by asking for another. */
export async function mailResetLink(
  services: Services,
  user: UserRow,
  wanted: string | undefined,
): Promise<void> {
  const { brand, send } = services.use(mailer)
  const grant = { userId: user.id, payload: credentialStamp(user), lifetimeMs: HOUR }
  const token = await issueToken(services, PASSWORD_RESET, grant)
  const link = { parameter: 'reset_password_token', token, companyId: user.company_id } as const
  const url = await tokenLink(services, { ...link, wanted })
  // Whoever asks chooses the page, and a stranger may spend the hour's mails on one with no form.
  const portal = await tokenLink(services, { ...link, wanted: undefined })
  const otherWay = msg('If the link shows no form, open {url}', { url: portal })
  await send(services.db, {
    to: user.email,
    language: user.language,
    subject: msg('Reset your password'),
    paragraphs: [msg('Someone asked to reset the password of your {brand} account.', { brand })],
    action: {
      label: msg('Choose a new password'),
      url,
    },
    notes: [
      ...(url === portal ? [] : [otherWay]),
      msg('The link works once, for one hour.'),
      msg('If it was not you, ignore this email. Your password stays as it is.'),
    ],
  })
}
