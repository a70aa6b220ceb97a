import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import { checkFields, notFound, Refusal } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { sendsMail } from '../../platform/mail/settings.ts'
import type { Rule } from '../../platform/rate-limits/limit.ts'
import { hashSecret, randomSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import { tokenLink } from '../access/mail-links.ts'
import { emailTaken } from '../accounts/email-taken.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import type { InvitationRow } from './tables.ts'

/** Counted by the company that sends them. */
export const INVITATION_LIMIT: Rule = {
  name: 'invitation',
  minutes: 60,
  perAccount: 200,
  perAddress: 1000,
}

const MAX_PEOPLE = 10_000

type Company = Pick<CompanyRow, 'id' | 'name'>
type Link = Pick<InvitationRow, 'token_hash' | 'shown_hash' | 'sent_at' | 'expires_at'>

type NewInvitation = Pick<InvitationRow, 'email' | 'role' | 'language' | 'invited_by'> & {
  redirect_url?: string
  technician_roles?: InvitationRow['technician_roles']
}

/** `invitation_link` is for the inviter to pass on, where the server sends no mail. */
export type MadeInvitation = InvitationRow & { invitation_link?: string }

interface Tokens {
  mailed: string
  shown?: string
}

function newTokens(services: Services): Tokens {
  return { mailed: randomSecret(), shown: sendsMail(services) ? undefined : randomSecret() }
}

function linkColumns({ clock }: Services, { mailed, shown }: Tokens): Link {
  const sent_at = clock.now()
  return {
    token_hash: hashSecret(mailed),
    shown_hash: shown ? hashSecret(shown) : null,
    sent_at,
    expires_at: new Date(sent_at.getTime() + 7 * DAY),
  }
}

async function deliver(
  services: Services,
  company: Company,
  invitation: InvitationRow,
  { mailed, shown }: Tokens,
): Promise<MadeInvitation> {
  const { brand, send } = services.use(mailer)
  const names = { name: invitation.invited_by, company: company.name, brand }
  const target = { wanted: invitation.redirect_url, companyId: company.id }
  const linkWith = (token: string): Promise<string> =>
    tokenLink(services, { parameter: 'invitation_token', token, ...target })
  await send(services.db, {
    to: invitation.email,
    companyId: company.id,
    language: invitation.language,
    subject: msg('You are invited to {brand}', { brand }),
    paragraphs: [msg('{name} has invited you to join {company} on {brand}.', names)],
    action: {
      label: msg('Accept invitation'),
      url: await linkWith(mailed),
    },
    notes: [
      msg('The link works once, for seven days.'),
      msg('If you did not expect this invitation, ignore this email.'),
    ],
  })
  return { ...invitation, invitation_link: shown && (await linkWith(shown)) }
}

function alreadyInvited(): Refusal {
  const reason = msg('This address already has an invitation. You can resend it')
  return new Refusal(422, 'already_invited', reason, { email: [reason] })
}

async function checkPeopleLimit(db: CompanyDb): Promise<void> {
  const users = await countRows(db.selectFrom('users'))
  const invited = await countRows(db.selectFrom('invitations'))
  if (users + invited < MAX_PEOPLE) return
  const max = MAX_PEOPLE
  checkFields({ base: msg('A company can have at most {max} users and invitations', { max }) })
}

/** Pass `{ ...services, db: transaction }`. It replaces an invitation that has expired. */
export async function invite(
  services: Services,
  company: Company,
  wanted: NewInvitation,
): Promise<MadeInvitation> {
  const { clock } = services
  const db = forCompany(services.db, company.id)
  checkFields({ email: validateEmail(wanted.email) })
  const email = normalizeEmail(wanted.email)
  if ((await findUserByEmail(db, email))?.company_id === company.id) throw emailTaken()
  await checkPeopleLimit(db)

  const tokens = newTokens(services)
  const columns = {
    ...wanted,
    redirect_url: wanted.redirect_url ?? null,
    technician_roles: JSON.stringify(wanted.technician_roles ?? []),
    email,
    ...linkColumns(services, tokens),
  }
  const invitation = await db
    .insertInto('invitations')
    .values({ company_id: company.id, ...columns })
    .onConflict((conflict) =>
      conflict
        .columns(['email', 'company_id'])
        .doUpdateSet(columns)
        .where('invitations.expires_at', '<=', clock.now()),
    )
    .returningAll()
    .executeTakeFirstOrThrow(alreadyInvited)
  return deliver(services, company, invitation, tokens)
}

export async function inviteAgain(
  services: Services,
  company: Company,
  id: number,
): Promise<MadeInvitation> {
  const tokens = newTokens(services)
  const invitation = await forCompany(services.db, company.id)
    .updateTable('invitations')
    .set(linkColumns(services, tokens))
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(notFound)
  return deliver(services, company, invitation, tokens)
}
