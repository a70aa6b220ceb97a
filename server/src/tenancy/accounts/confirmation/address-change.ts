import { msg } from '../../../../../src/contract/i18n/message.ts'
import { DAY } from '../../../../../src/contract/rules/wall-clock.ts'
import { acrossCompanies } from '../../../platform/database/across-companies.ts'
import type { Call } from '../../../platform/http/call.ts'
import type { Refusal } from '../../../platform/http/refusal.ts'
import { mailer } from '../../../platform/mail/mailer.ts'
import type { Services } from '../../../platform/services/services.ts'
import { invalidLink, tokenLink } from '../../access/mail-links.ts'
import { audit } from '../../audit/audit.ts'
import { forCompany, type CompanyDb } from '../../companies/company-db.ts'
import { endSessions } from '../../sessions/end-sessions.ts'
import type { UserRow } from '../../sessions/tables.ts'
import { consumeToken, issueToken, revokeTokens } from '../../sessions/tokens.ts'
import { checkNewAddress } from '../../sso/enforce.ts'
import { credentialStamp } from '../credential-stamp.ts'
import { emailTaken } from '../email-taken.ts'
import { tellOwner } from '../notices.ts'

declare module '../../../platform/services/services.ts' {
  interface Hooks {
    /** Runs in the transaction that changes a user's mail address. */
    addressChanged(transaction: CompanyDb, from: string, to: string): Promise<void>
  }
}

export const ADDRESS_CHANGE = 'address_change'
const UNIQUE_VIOLATION = '23505'

interface Change {
  email: string
  stamp: string
}

/** The address that a link which still works would give the account. */
export async function pendingAddress(
  { db, clock }: Services,
  user: UserRow,
): Promise<string | null> {
  const row = await acrossCompanies(db)
    .selectFrom('one_time_tokens')
    .select('payload')
    .where('purpose', '=', ADDRESS_CHANGE)
    .where('user_id', '=', user.id)
    .where('expires_at', '>', clock.now())
    .executeTakeFirst()
  const change = row && (JSON.parse(row.payload) as Change)
  return change?.stamp === credentialStamp(user) ? change.email : null
}

/** Pass `{ ...services, db: transaction }`. The new address may be a stranger's, so it is told no name. */
export async function beginAddressChange(
  services: Services,
  user: UserRow,
  email: string,
  wanted: string | undefined,
): Promise<void> {
  const { brand, send } = services.use(mailer)
  await revokeTokens(services, ADDRESS_CHANGE, { userId: user.id })
  const payload: Change = { email, stamp: credentialStamp(user) }
  const token = await issueToken(services, ADDRESS_CHANGE, {
    userId: user.id,
    payload,
    lifetimeMs: DAY,
  })
  const link = { token, wanted, companyId: user.company_id }
  await send(services.db, {
    to: email,
    language: user.language,
    subject: msg('Confirm your new email address'),
    paragraphs: [msg('Someone asked to use this address for their {brand} account.', { brand })],
    action: {
      label: msg('Confirm my address'),
      url: await tokenLink(services, { parameter: 'confirmation_token', ...link }),
    },
    notes: [msg('The link works once, for one day.'), msg('If it was not you, ignore this email.')],
  })
  await tellOwner(services, user, msg('Your email address is about to change'), () => [
    msg('Someone asked to change the address of your {brand} account to {email}.', {
      brand,
      email,
    }),
    msg('If it was not you, reset your password now. That cancels the change.'),
  ])
}

export async function completeAddressChange(
  { services, ip }: Pick<Call, 'services' | 'ip'>,
  token: string,
): Promise<{ email: string }> {
  const refuse = (): Refusal => invalidLink('confirmation_token')
  const changed = await services.db.transaction().execute(async (transaction) => {
    const inside = { ...services, db: transaction }
    const grant = await consumeToken<Change>(inside, ADDRESS_CHANGE, token)
    if (!grant) throw refuse()
    const { email, stamp } = grant.payload
    const user = await acrossCompanies(transaction)
      .selectFrom('users')
      .selectAll()
      .where('id', '=', grant.userId)
      .forUpdate()
      .executeTakeFirstOrThrow(refuse)
    if (credentialStamp(user) !== stamp) throw refuse()
    const db = forCompany(transaction, user.company_id)
    // Single sign-on may have become required since the link was mailed.
    const entersSso = await checkNewAddress(db, user, email)
    await db
      .updateTable('users')
      .set({ email, confirmed_at: services.clock.now() })
      .where('id', '=', user.id)
      .execute()
      .catch((error: { code?: string }) => {
        throw error.code === UNIQUE_VIOLATION ? emailTaken() : error
      })
    await services.hooks.addressChanged(db, user.email, email)
    const source = { services: inside, company: { id: user.company_id }, ip, actor: email }
    await audit(source, 'email_changed', { from: user.email, to: email })
    await tellOwner(inside, user, msg('Your email address has been changed'), (brand) => [
      msg('Your {brand} account now has the address {email}.', { brand, email }),
      msg('If it was not you, tell your administrator now.'),
    ])
    return { email, entersSso, userId: user.id, companyId: user.company_id }
  })
  if (changed.entersSso) await endSessions(services, { userId: changed.userId })
  services.live.publish(changed.companyId, ['users'])
  return { email: changed.email }
}
