import { countRows } from '../../platform/database/count-rows.ts'
import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../access/route.ts'
import { emailTaken } from '../accounts/email-taken.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { invite } from '../invitations/invite.ts'
import { lockHolders, setHolder } from '../offboarding/holders.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'

export async function hasAdmin(db: CompanyDb): Promise<boolean> {
  return (await countRows(db.selectFrom('users').where('role', '=', 'admin'))) > 0
}

/** Replaces any earlier invitation, so that a mistyped address can be put right. Gives the link, where no mail is sent. */
export async function inviteAdmin(
  call: Call & SignedIn,
  transaction: CompanyDb,
  customer: { id: number; name: string },
  address: string,
): Promise<string | undefined> {
  const services = { ...call.services, db: transaction }
  // That person's own company is the likelier customer, and joining this one could delete it.
  if (await findUserByEmail(transaction, normalizeEmail(address))) throw emailTaken()
  await lockHolders(transaction)
  await transaction.deleteFrom('invitations').where('role', '=', 'admin').execute()
  const { id, email, role, invitation_link } = await invite(services, customer, {
    email: address,
    role: 'admin',
    language: call.language,
    invited_by: call.company.name,
  })
  await setHolder(transaction, { ...call, company: customer }, 'invitation', id)
  await audit({ ...call, services, company: customer }, 'invitation_sent', { email, role })
  return invitation_link
}
