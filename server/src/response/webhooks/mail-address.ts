import { randomBytes } from 'node:crypto'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { inert } from '../alerts/inert.ts'
import { openFor, sealFor } from './sealed.ts'
import type { WebhookRow } from './tables.ts'

export type AdminCall = Pick<Call, 'services' | 'ip' | 'language'> & SignedIn

const CODE_MAILS = { name: 'channel code mail', minutes: 60, perAccount: 20, perAddress: 100 }
const CODE_TRIES = { name: 'channel code', minutes: 15, perAccount: 20, perAddress: 100 }

/** Asked at each delivery, so that alerts to a user's address end when the user leaves. */
export async function awaitsCode(
  db: CompanyDb,
  { format, origin, code_entered }: Pick<WebhookRow, 'format' | 'origin' | 'code_entered'>,
): Promise<boolean> {
  if (format !== 'mail' || code_entered) return false
  const user = await db
    .selectFrom('users')
    .select('id')
    .where('email', '=', origin)
    .where('confirmed_at', 'is not', null)
    .executeTakeFirst()
  return !user
}

/** Call it before `mailCode`, outside a transaction. */
export async function limitCodeMails(call: AdminCall, address: string): Promise<void> {
  await limit(call, CODE_MAILS, call.company.id)
  await limit(call, 'recovery', address)
}

/** A code, since a ticket system's link scanner would open a link with nobody's consent. */
export async function mailCode(
  { services, company }: AdminCall,
  db: CompanyDb,
  row: WebhookRow,
): Promise<void> {
  const code = openFor(services, company.id, row.sealed_code) ?? randomBytes(6).toString('hex')
  await db
    .updateTable('webhooks')
    .set({ sealed_code: sealFor(services, company.id, code) })
    .where('id', '=', row.id)
    .execute()
  await services.use(mailer).send(db, {
    to: row.origin,
    language: row.language,
    subject: msg('Confirm this address for security alerts'),
    paragraphs: [
      msg(
        '{company} wants to send its alerts here. To agree, enter this code on its alerts page.',
        {
          company: inert(company.name),
        },
      ),
      msg('Code: {code}', { code }),
    ],
    notes: [msg('If you did not expect this, ignore it. No alert is sent without the code.')],
  })
}

export function limitCodeTries(call: AdminCall): Promise<unknown> {
  return limit(call, CODE_TRIES, call.company.id)
}

export function checkCode({ services }: AdminCall, row: WebhookRow, given: string): void {
  const code = openFor(services, row.company_id, row.sealed_code)
  const isRight = code && hashSecret(code) === hashSecret(given.trim().toLowerCase())
  checkFields({ code: isRight ? null : msg('This is not the code that was sent to the address') })
}
