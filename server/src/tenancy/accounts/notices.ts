import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import type { Services } from '../../platform/services/services.ts'
import type { UserRow } from '../sessions/tables.ts'

type Owner = Pick<UserRow, 'email' | 'language'>

const PASSKEYS_STAY = msg(
  'Your passkeys still sign you in. Remove any that you do not know on your profile.',
)

/** Tells someone what was done to their account. Pass `{ ...services, db: transaction }` in one. */
export function tellOwner(
  services: Services,
  { email: to, language }: Owner,
  subject: Message,
  word: (brand: string) => Message[],
): Promise<void> {
  const { brand, send } = services.use(mailer)
  return send(services.db, { to, language, subject, paragraphs: word(brand) })
}

export function tellOfPassword(
  services: Services,
  owner: Owner,
  how: 'changed' | 'reset',
  { hasPasskey = false } = {},
): Promise<void> {
  return tellOwner(services, owner, msg('Your password has been changed'), (brand) =>
    how === 'reset'
      ? [
          msg(
            'The password of your {brand} account was reset, and all of its sessions were ended.',
            { brand },
          ),
          ...(hasPasskey ? [PASSKEYS_STAY] : []),
          msg('If it was not you, reset it again now and tell your administrator.'),
        ]
      : [
          msg(
            'The password of your {brand} account was changed, and its other sessions were ended.',
            { brand },
          ),
          msg('If it was not you, reset your password now and tell your administrator.'),
        ],
  )
}
