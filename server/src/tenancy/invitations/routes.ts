import {
  createInvitation,
  listInvitations,
  resendInvitation,
  revokeInvitation,
  type Invitation,
} from '../../../../src/contract/api/invitations.ts'
import { matchLanguage } from '../../../../src/contract/i18n/languages.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { notFound, Refusal, unauthorized } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { addHolder, lockHolders, setHolder } from '../offboarding/holders.ts'
import { INVITATION_LIMIT, invite, inviteAgain, type MadeInvitation } from './invite.ts'
import type { InvitationRow } from './tables.ts'

function present({ clock }: Services, row: InvitationRow): Invitation {
  return {
    id: row.id,
    email: row.email,
    role: row.role,
    invited_by: row.invited_by,
    sent_at: row.sent_at.toISOString(),
    expires_at: row.expires_at.toISOString(),
    expired: row.expires_at <= clock.now(),
  }
}

/** Makes a change and its line in the audit log, in one transaction. */
async function change(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  action: string,
  make: (transaction: CompanyDb, services: Services) => Promise<MadeInvitation>,
): Promise<Invitation & Pick<MadeInvitation, 'invitation_link'>> {
  const invitation = await call.db.inTransaction(async (db) => {
    const services = { ...call.services, db }
    const row = await make(db, services)
    await audit({ ...call, services }, action, { email: row.email, role: row.role })
    return { ...present(services, row), invitation_link: row.invitation_link }
  })
  call.services.live.publish(call.company.id, ['users'])
  return invitation
}

const create = route(createInvitation, { access: 'owner', status: 201 }, async (call) => {
  const { email, role, language, redirect_url } = call.body.invitation
  await limit(call, INVITATION_LIMIT, call.company.id)
  return change(call, 'invitation_sent', async (db, services) => {
    const sender = await db
      .selectFrom('users')
      .select('name')
      .where('id', '=', call.caller.userId)
      .executeTakeFirstOrThrow(unauthorized)
    await lockHolders(db)
    const invitation = await invite(services, call.company, {
      email,
      role,
      redirect_url,
      language: matchLanguage(language) ?? call.language,
      invited_by: sender.name,
    })
    await setHolder(db, call, 'invitation', invitation.id)
    return invitation
  })
})

const resend = route(resendInvitation, { access: 'owner' }, async (call) => {
  await limit(call, INVITATION_LIMIT, call.company.id)
  return change(call, 'invitation_resent', async (db, services) => {
    await lockHolders(db)
    const invitation = await inviteAgain(services, call.company, call.params.id)
    if (!invitation.invitation_link) return invitation
    // Whoever holds the link can take the account, and with it the customers that it reaches.
    if (invitation.role === 'customer_manager' || invitation.technician_roles.length > 0) {
      const reason = msg('Only a customer manager can make a new link for a technician')
      throw new Refusal(403, 'forbidden', reason)
    }
    await addHolder(db, call, 'invitation', String(invitation.id))
    return invitation
  })
})

const revoke = route(revokeInvitation, { access: 'owner' }, async (call) => {
  await change(call, 'invitation_revoked', (db) =>
    db
      .deleteFrom('invitations')
      .where('id', '=', call.params.id)
      .returningAll()
      .executeTakeFirstOrThrow(notFound),
  )
})

const list = route(listInvitations, { access: 'owner' }, ({ services, db, query }) => {
  const invitations = db.selectFrom('invitations').selectAll().orderBy('id', 'desc')
  return readPage(invitations, query, (row) => present(services, row))
})

export const manageRoutes = [create, list, resend, revoke]
